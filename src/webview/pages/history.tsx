import type { VNode } from 'preact';
import { request } from '../host';
import { Fetched } from '../kit/fetched';
import { VerdictIcon } from '../kit/verdict';
import { Frame } from './frame';

export function History({ current, back }: { current?: string; back: () => void }): VNode {
  const dates = new Intl.DateTimeFormat(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  // Leaving at once would show the present run for a moment, and take a click that was meant for the other.
  const open = (id: string): void => void request({ kind: 'open-run', id }).then(back);
  return (
    <Frame title="Past runs" back={back}>
      <Fetched request={{ kind: 'runs' }}>
        {(runs) =>
          runs.length === 0 ? (
            <p class="muted">There is no run in this folder yet.</p>
          ) : (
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
          )
        }
      </Fetched>
    </Frame>
  );
}
