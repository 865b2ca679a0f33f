import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type CheckView, type RemarkView, STATUS_WORDS } from '../../protocol';
import { Fold, Icon } from '../kit/controls';
import { CheckRow, isInTheWay, STATUS_ICONS } from './check';
import { RemarkRow } from './remark';

interface ChecklistProps {
  checks: CheckView[];
  remarks: RemarkView[];
  busy: boolean;
}

/** What needs the user comes first, then what is worth knowing. The rest folds to one row. */
export function Checklist({ checks, remarks, busy }: ChecklistProps): VNode {
  // Until the user opens a row, the turns keep most of the height.
  const [isOpened, setOpened] = useState(false);
  const noteOpening = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('[aria-expanded]')) setOpened(true);
  };
  const rows = useMemo(() => {
    const checkRow = (check: CheckView): VNode => (
      <CheckRow key={check.id} check={check} busy={busy} />
    );
    const remarkRows = (...standings: RemarkView['standing'][]): VNode[] =>
      remarks
        .filter(({ standing }) => standings.includes(standing))
        .map((remark) => <RemarkRow key={remark.id} remark={remark} />);
    const others = checks.filter((check) => !isInTheWay(check));
    const isNotable = ({ status, steps }: CheckView): boolean =>
      status === 'waived' || steps.length > 0;
    return [
      ...checks.filter(isInTheWay).map(checkRow),
      ...remarkRows('weak'),
      ...others.filter(isNotable).map(checkRow),
      ...remarkRows('working', 'good', 'open'),
      <li key="tally" data-testid="tally">
        <Fold summary={<Tally checks={checks} />}>
          <ul>
            {others.filter((check) => !isNotable(check)).map(checkRow)}
            {remarkRows('settled')}
          </ul>
        </Fold>
      </li>,
    ];
  }, [checks, remarks, busy]);
  return (
    <section
      class={`checklist ${isOpened ? 'opened' : ''}`}
      aria-label="Checklist"
      onClickCapture={noteOpening}
    >
      <ul>{rows}</ul>
    </section>
  );
}

function Tally({ checks }: { checks: CheckView[] }): VNode {
  const countOf = (wanted: CheckView['status']): number =>
    checks.filter(({ status }) => status === wanted).length;
  const met = countOf('pass');
  const undecided = (['stale', 'pending'] as const).filter((status) => countOf(status) > 0);
  const words =
    met === checks.length ? `All ${met} checks met` : `${met} of ${checks.length} checks met`;
  return (
    <>
      <Icon {...STATUS_ICONS[undecided[0] ?? 'pass']} />
      <span class="grow">{words}</span>
      <span class="status muted">
        {undecided.map((status) => `${countOf(status)} ${STATUS_WORDS[status]}`).join(', ')}
      </span>
    </>
  );
}
