import type { VNode } from 'preact';
import type { LabelsView } from '../../protocol';
import { doing } from '../host';
import { Button, FileLink, Fold, Icon, More, once } from '../kit/controls';

type Hunk = LabelsView['hunks']['items'][number];

const LABELS: Record<Hunk['label'], { icon: string; tone: string; words: string }> = {
  needed: { icon: 'beaker', tone: 'good', words: 'needed' },
  'needed-to-build': { icon: 'tools', tone: 'good', words: 'needed to build' },
  'not-needed': { icon: 'eye', tone: 'warning', words: 'not needed by the proof' },
  'not-examined': { icon: 'circle-outline', tone: 'muted', words: 'not examined' },
};

export function Labels({
  labels: { state, canUndo, counts, hunks, hints },
}: {
  labels: LabelsView;
}): VNode {
  const vouched = counts.needed + counts['needed-to-build'];
  const brief = {
    offered: '',
    running: 'labelling',
    stale: 'stale',
    current: `${vouched} of ${hunks.total}`,
  }[state];
  return (
    <Fold
      summary={
        <>
          <strong>Changes the tests vouch for</strong>
          <span class="grow muted">{brief}</span>
        </>
      }
      openAtFirst={state === 'current' && (counts['not-needed'] > 0 || hints.length > 0)}
    >
      {state === 'stale' && (
        <p class="flagged">
          <Icon name="history" tone="warning" />
          The files have changed since these labels were made.
        </p>
      )}
      {state === 'running' && (
        <p class="flagged">
          <Icon name="loading" tone="muted" />
          <span>
            Taking each change back in a scratch copy.{' '}
            <Button look="link" onClick={doing('stop')}>
              Cancel
            </Button>
          </span>
        </p>
      )}
      {hints.map((hint) => (
        <Hint {...hint} />
      ))}
      <ul>
        {hunks.items.map((hunk) => (
          <HunkRow {...hunk} />
        ))}
      </ul>
      <More of={hunks} />
      {counts['not-needed'] > 0 && (
        <p class="muted">
          “Not needed by the proof” means untested, not wrong: the proving tests pass without that
          change, so read it with most care.
        </p>
      )}
      {state === 'offered' && (
        <p class="muted">
          Find out which changes the proving tests depend on. It does not change the verdict.
        </p>
      )}
      <div class="buttons">
        {state === 'current' && canUndo && counts['not-needed'] > 0 && (
          <Button onClick={once(doing('undoUnneeded'))}>Undo what the proof does not need</Button>
        )}
        {state === 'offered' && <Button onClick={doing('explain')}>Label the changes</Button>}
        {state === 'current' && counts['not-examined'] > 0 && (
          <Button onClick={doing('explain')}>Label the rest</Button>
        )}
      </div>
    </Fold>
  );
}

function HunkRow({ file, line, label, tests, note }: Hunk): VNode {
  const { icon, tone, words } = LABELS[label];
  const unnamed = tests.total - tests.items.length;
  return (
    <li class="flagged" data-hunk-label={label}>
      <Icon name={icon} tone={tone} />
      <p>
        <FileLink path={file} line={line} /> {words}
        {label === 'needed' &&
          tests.items.map((name, index) => (
            <>
              {index ? ', ' : ' by '}
              <code>{name}</code>
            </>
          ))}
        {label === 'needed' && unnamed > 0 && ` and ${unnamed} more`}
        {note && <span class="muted"> ({note})</span>}
      </p>
    </li>
  );
}

function Hint({ file, line, literal, testFile }: LabelsView['hints'][number]): VNode {
  return (
    <p class="flagged">
      <Icon name="lightbulb" tone="warning" />
      <span>
        A hint: <FileLink path={file} line={line} /> is fitted to <code>{literal}</code>, which{' '}
        <FileLink path={testFile} /> uses too. See that the fix holds for other input.
      </span>
    </p>
  );
}
