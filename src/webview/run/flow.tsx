import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { canGoBackTo, type EntryView, isBusy, type Live } from '../../protocol';
import { send } from '../host';
import { Button, Fold, Icon } from '../kit/controls';
import { Markdown } from '../kit/markdown';
import { Verbatim } from '../kit/text';
import type { Page, PanelState } from '../state';
import { Bubble } from './bubble';
import { Changes } from './changes';
import { Counters } from './counters';
import { Entry } from './entry';
import { useFollowing } from './following';
import { Labels } from './labels';
import { Notes } from './notes';
import { Report } from './report';

const ENTRIES_A_STEP = 15;

interface FlowProps {
  state: PanelState;
  go: (page: Page) => void;
}

/** All that scrolls under the checklist: the turns, then what came of them. */
export function Flow({ state, go }: FlowProps): VNode {
  const { parts, entries, live } = state;
  const { run, report, changes, labels, notes, unread } = parts;
  const { from, to, total } = parts.window;
  const hasModel = run !== null && run.mode !== 'check';
  const busy = isBusy(parts.operation);
  const { scroller, hasNews, setFollowing, onScroll } = useFollowing(`${total} ${busy}`);
  const toLatest = (): void => {
    send({ type: 'move-window' });
    setFollowing(true);
  };
  const moveWindow = (start: number): void =>
    send({ type: 'move-window', from: Math.max(0, start) });
  useLayoutEffect(() => {
    if (busy) toLatest();
  }, [busy]);
  const stopFollowing = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('[aria-expanded], .paging')) {
      setFollowing(false);
    }
  };

  const canGoBack = (entry: EntryView): boolean =>
    run !== null && entry.kind === 'turn' && canGoBackTo(run, entry.number);
  const entriesInOrder = [...entries].sort(([a], [b]) => a - b);

  return (
    <section
      class="flow"
      aria-label="Run"
      ref={scroller}
      onScroll={onScroll}
      onClickCapture={stopFollowing}
    >
      {hasModel && <Bubble text={run.goal} attachments={run.attachments} />}
      {from > 0 && (
        <p class="paging">
          <Button look="link" onClick={() => moveWindow(from - ENTRIES_A_STEP)}>
            Show earlier ({from})
          </Button>
        </p>
      )}
      <div>
        {entriesInOrder.map(([index, entry]) => (
          <Entry key={index} entry={entry} canGoBack={canGoBack(entry)} go={go} />
        ))}
      </div>
      {to < total && (
        <p class="paging">
          <Button look="link" onClick={() => moveWindow(from + ENTRIES_A_STEP)}>
            Show later ({total - to})
          </Button>
        </p>
      )}
      {unread && <p class="muted aside">The model gets this next turn.</p>}
      {busy && !parts.card && <Streaming live={live} />}
      {report && <Report report={report} />}
      <div class="sections" hidden={parts.card !== null}>
        {changes && <Changes changes={changes} busy={busy || run?.isLiveElsewhere === true} />}
        {labels && <Labels labels={labels} />}
        {notes && <Notes notes={notes} />}
        {hasModel && <Counters run={run} />}
      </div>
      {(hasNews || to < total) && (
        <p class="to-latest">
          <Button icon="arrow-down" onClick={toLatest}>
            Latest
          </Button>
        </p>
      )}
    </section>
  );
}

function lastLineOf(output: string): string | undefined {
  const end = output.trimEnd().slice(-300);
  return end.split('\n').at(-1);
}

function Streaming({ live: { activity, text, output } }: { live: Live }): VNode {
  // The log comes and goes with each test run. Whoever opened one wants to see the next.
  const [watching, setWatching] = useState(false);
  const doing = (
    <>
      <Icon name="loading" tone="muted" />
      <span class={`muted ${output ? 'grow' : ''}`}>{activity || 'Working'}</span>
    </>
  );
  return (
    <div class="streaming" data-testid="live">
      {text && <Markdown text={text} />}
      {output ? (
        <Fold summary={doing} openAtFirst={watching} onToggle={setWatching}>
          <Verbatim text={output} label="Live output" follow />
        </Fold>
      ) : (
        <p class="flagged">{doing}</p>
      )}
      {output && (
        <p class="last-line muted" aria-hidden="true">
          {lastLineOf(output)}
        </p>
      )}
    </div>
  );
}
