import type { VNode } from 'preact';
import type { EvidenceView, Sample, TestView } from '../../protocol';
import { send } from '../host';
import { Button, FileLink, Fold, Icon, More, OpenText } from '../kit/controls';
import { Fetched } from '../kit/fetched';
import { Sentence, Verbatim } from '../kit/text';

const TEST_ICONS: Record<TestView['status'], { name: string; tone: string }> = {
  passed: { name: 'check', tone: 'good' },
  failed: { name: 'close', tone: 'bad' },
  skipped: { name: 'debug-step-over', tone: 'muted' },
  todo: { name: 'circle-outline', tone: 'muted' },
};

interface EvidenceRunProps {
  check: string;
  index: number;
  evidence: EvidenceView;
  busy: boolean;
}

export function EvidenceRun({ check, index, evidence, busy }: EvidenceRunProps): VNode {
  const { title, command, version, outcome, gap } = evidence;
  const summary = (
    <span class="stack">
      <span>{title}</span>
      <span class="muted">
        <code>{command}</code> on file version <code>{version}</code>
      </span>
      <span class="muted">{outcome}</span>
    </span>
  );
  return (
    <Fold summary={summary}>
      {gap && (
        <p class="flagged">
          <Icon name="warning" tone="warning" />
          <span>
            <Sentence text={gap} />
          </span>
        </p>
      )}
      <Fetched
        request={{ kind: 'evidence', check, index }}
        version={`${version} ${outcome} ${title}`}
      >
        {({ tests, errors, output }) => (
          <>
            {errors.items.map(({ label, text }) => (
              <>
                <p class="flagged">
                  <Icon name="close" tone="bad" />
                  {label || 'Outside any test'}
                </p>
                <Verbatim text={text} label="Error" />
              </>
            ))}
            <More of={errors} />
            <Tests tests={tests} busy={busy} />
            {output && (
              <Fold summary="Output" openAtFirst={tests.total === 0}>
                <Verbatim text={output} label="Output" follow />
              </Fold>
            )}
            <OpenText source={{ of: 'evidence', check, index }}>Open the log in an editor</OpenText>
          </>
        )}
      </Fetched>
    </Fold>
  );
}

export function Tests({ tests, busy }: { tests: Sample<TestView>; busy: boolean }): VNode | null {
  if (!tests.total) return null;
  return (
    <>
      <ul class="tests">
        {tests.items.map((test) => (
          <Test test={test} busy={busy} />
        ))}
      </ul>
      <More of={tests} />
    </>
  );
}

interface TestProps {
  test: TestView;
  busy: boolean;
}

function Test({ test, busy }: TestProps): VNode {
  const { name, file, line, status, failure, fixable } = test;
  const place = failure?.location ?? { file, line };
  return (
    <li class="flagged">
      <Icon {...TEST_ICONS[status]} label={status} />
      <div>
        <p>
          {name} {place.file && <FileLink path={place.file} line={place.line} />}
        </p>
        {failure && status === 'failed' && (
          <Verbatim text={failure.message} label={`Failure of ${name}`} />
        )}
        {failure && status !== 'failed' && (
          <Fold summary="How it failed before">
            <Verbatim text={failure.message} label={`Earlier failure of ${name}`} />
          </Fold>
        )}
        {fixable && (
          <Button
            icon="tools"
            label={`Fix this test: ${name}`}
            disabled={busy}
            onClick={() => send({ type: 'fix-test', test: { file, name } })}
          >
            Fix this test
          </Button>
        )}
      </div>
    </li>
  );
}
