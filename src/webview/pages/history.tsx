import type { VNode } from 'preact';
import type { Reply } from '../../protocol';
import { request } from '../host';
import { Fetched } from '../kit/fetched';
import { VerdictIcon } from '../kit/verdict';
import { Frame } from './frame';

interface HistoryProps {
  /** The id of the run on show. */
  current?: string;
  back: () => void;
}

/** The list is fetched again when `version` changes. */
export function History({ current, version, back }: HistoryProps & { version: string }): VNode {
  return (
    <Frame title="Past runs" back={back}>
      <Fetched request={{ kind: 'runs' }} version={version}>
        {(runs) => <RunList runs={runs} current={current} back={back} />}
      </Fetched>
    </Frame>
  );
}

function RunList({ runs, current, back }: HistoryProps & { runs: Reply<'runs'> }): VNode {
  if (runs.length === 0) return <p class="muted">There is no run in this folder yet.</p>;
  const dates = new Intl.DateTimeFormat(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  const open = (id: string): void => {
    // Leaving at once would show the present run for a moment, where a click could hit it.
    void request({ kind: 'open-run', id }).then(back);
  };
  return (
    <ul class="history">
      {runs.map(({ id, goal, startedAt, verdict, facts }) => (
        <li class="row" key={id}>
          <button
            type="button"
            class="row-main"
            data-run={id}
            aria-current={id === current}
            title={goal}
            onClick={() => open(id)}
          >
            <VerdictIcon tone={verdict.tone} />
            <span class="stack">
              <span class="grow">{goal}</span>
              <span class="muted sentence-case">{verdict.text}</span>
              {startedAt > 0 && (
                <span class="muted">
                  {dates.format(startedAt)} · {facts}
                </span>
              )}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
