import type { VNode } from 'preact';
import { type CheckView, STATUS_WORDS } from '../../protocol';
import { send } from '../host';
import { Button, FileLink, Fold, Icon, More, once } from '../kit/controls';
import { revealed, Sentence } from '../kit/text';
import { EvidenceRun, Tests } from './evidence';
import { Steps } from './steps';

/** Each status has a shape of its own, besides its colour and its word. */
export const STATUS_ICONS: Record<CheckView['status'], { name: string; tone: string }> = {
  pass: { name: 'pass-filled', tone: 'good' },
  fail: { name: 'error', tone: 'bad' },
  stale: { name: 'history', tone: 'warning' },
  pending: { name: 'circle-large-outline', tone: 'muted' },
  unavailable: { name: 'circle-slash', tone: 'muted' },
  waived: { name: 'warning', tone: 'warning' },
};

interface CheckProps {
  check: CheckView;
  busy: boolean;
}

export function isInTheWay({ status }: CheckView): boolean {
  return status === 'fail' || status === 'unavailable';
}

export function CheckRow({ check, busy }: CheckProps): VNode {
  const { id, title, status, detail, findings, tests, evidence, steps } = check;
  const summary = (
    <>
      <Icon {...STATUS_ICONS[status]} />
      <span class="grow" title={detail}>
        <Sentence text={title} />
      </span>
      <span class={`status ${status === 'fail' ? 'strong' : 'muted'}`}>{STATUS_WORDS[status]}</span>
    </>
  );
  const isSaidByFinding = findings.items.some((finding) => finding.summary === detail);
  const findingList = (
    <>
      {findings.items.map((finding) => (
        <Finding key={finding.id} finding={finding} busy={busy} />
      ))}
      <More of={findings} />
    </>
  );
  const detailLine = (
    <p class="plain detail">
      <Sentence text={detail} />
    </p>
  );
  // While the run goes on, what fails is the model's business.
  const preview = !busy && (isInTheWay(check) || steps.length > 0) && (
    <>
      {isInTheWay(check) && (findings.total > 0 ? findingList : detailLine)}
      <Steps steps={steps} />
    </>
  );
  return (
    <li data-check={id} data-status={status}>
      <Fold summary={summary} preview={preview}>
        {!isSaidByFinding && detailLine}
        {findingList}
        {!busy && <Steps steps={steps} />}
        <Tests tests={tests} busy={busy} />
        {evidence.map((run, index) => (
          <EvidenceRun check={id} index={index} evidence={run} busy={busy} />
        ))}
      </Fold>
    </li>
  );
}

interface FindingProps {
  finding: CheckView['findings']['items'][number];
  busy: boolean;
}

/** The link says the place, with which some summaries begin. */
function afterLink({ summary, location }: FindingProps['finding']): string {
  const place = location ? `\`${location.file}:${location.line}\` ` : '';
  return summary.startsWith(place) ? summary.slice(place.length) : summary;
}

function Finding({ finding, busy }: FindingProps): VNode {
  const { id, summary, files, location, waived } = finding;
  return (
    <div class="finding">
      <p class="plain">
        {location && (
          <>
            <FileLink path={location.file} line={location.line} />{' '}
          </>
        )}
        <Sentence text={afterLink(finding)} />
      </p>
      <div class="buttons">
        {waived ? (
          <>
            <span class="flagged">
              <Icon name="warning" tone="warning" />
              Waived by you
            </span>
            <Button
              label={`Take back the waiver: ${summary}`}
              disabled={busy}
              onClick={once(() => send({ type: 'unwaive', finding: id }))}
            >
              Take back
            </Button>
          </>
        ) : (
          <Button
            label={`Waive: ${summary}`}
            disabled={busy}
            onClick={once(() => send({ type: 'waive', finding: id }))}
          >
            Waive
          </Button>
        )}
        {files.map((path) => (
          <Button look="link" onClick={() => send({ type: 'open-diff', path })}>
            Diff of {revealed(path)}
          </Button>
        ))}
      </div>
    </div>
  );
}
