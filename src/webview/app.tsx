import type { VNode } from 'preact';
import { useCallback, useEffect, useReducer } from 'preact/hooks';
import { isBusy, type Parts, type RunView } from '../protocol';
import { Checklist } from './checklist/checklist';
import { Header } from './checklist/header';
import { Card } from './dock/card';
import { Composer } from './dock/composer';
import { ErrorCard } from './dock/error-card';
import type { ComposerMode } from './dock/modes';
import { PlanCard } from './dock/plan-card';
import { useFocusKeeping } from './focus';
import { connect } from './host';
import { Allowed } from './pages/allowed';
import { History } from './pages/history';
import { TurnPage } from './pages/turn';
import { Welcome } from './pages/welcome';
import { Flow } from './run/flow';
import { INITIAL_STATE, type Page, type PanelState, reduce } from './state';

export function App(): VNode | null {
  const [state, dispatch] = useReducer(reduce, INITIAL_STATE);
  const go = useCallback((page: Page) => dispatch({ type: 'go', page }), []);
  useEffect(() => connect(dispatch), []);
  useFocusKeeping(state.loaded ? state.focusRequests : 0);
  if (!state.loaded) return null;

  const { parts, page } = state;
  // The plan's card has a field for a remark, so it takes the place of the box.
  const plan = page.name === 'run' ? parts.plan : null;
  const mode = plan ? undefined : composerMode(parts, page);
  return (
    <main class={parts.card || plan || parts.errors.length > 0 ? 'asking' : undefined}>
      <Content state={state} go={go} />
      <div class="dock">
        {parts.errors.map((error) => (
          <ErrorCard key={error.id} error={error} />
        ))}
        {parts.card && <Card key={`card ${parts.card.id}`} card={parts.card} />}
        {plan && <PlanCard key={plan.key} plan={plan} kinds={parts.kinds} />}
        {mode && (
          <Composer
            key="composer"
            mode={mode}
            model={parts.model}
            kinds={parts.kinds}
            wantsOpinion={parts.wantsOpinion}
            card={parts.card}
            tray={parts.tray}
          />
        )}
      </div>
      <p class="unseen" role="status">
        {announcement(parts)}
      </p>
    </main>
  );
}

function Content({ state, go }: { state: PanelState; go: (page: Page) => void }): VNode {
  const { page, parts } = state;
  const { run } = parts;
  const back = (): void => go({ name: 'run' });
  // A list is fetched again when the user asks for it again, or work or a card begins or ends.
  const version = `${state.focusRequests} ${parts.operation} ${parts.card?.id}`;
  if (page.name === 'history') return <History current={run?.id} version={version} back={back} />;
  if (page.name === 'allowed') return <Allowed version={version} back={back} />;
  if (!run || page.name === 'new-task') {
    return (
      <Welcome
        parts={parts}
        activity={state.live.activity}
        back={back}
        showHistory={() => go({ name: 'history' })}
      />
    );
  }
  // The run stays drawn under a turn's record, so that coming back finds it as it was left.
  return (
    <>
      {page.name === 'turn' && <TurnPage number={page.number} run={run} go={go} />}
      <div class="run" key={run.id} hidden={page.name === 'turn'}>
        <Header run={run} operation={parts.operation} />
        {parts.checks.length > 0 && (
          <Checklist
            checks={parts.checks}
            remarks={parts.remarks}
            busy={isBusy(parts.operation) || run.isLiveElsewhere}
          />
        )}
        <Flow state={state} go={go} />
      </div>
    </>
  );
}

function composerMode({ run, operation, card }: Parts, page: Page): ComposerMode | undefined {
  if (page.name !== 'run' && page.name !== 'new-task') return undefined;
  if (card?.textHint !== undefined && card.kind !== 'test-command') return 'steer';
  const isForNewTask = !run || run.mode === 'check' || page.name === 'new-task';
  if (!isBusy(operation)) return isForNewTask ? 'start' : followUpMode(run);
  return operation === 'run' && !isForNewTask ? 'steer' : 'wait';
}

function followUpMode({ mode, isLiveElsewhere }: RunView): ComposerMode {
  if (isLiveElsewhere) return 'wait';
  return mode === 'ask' ? 'question' : 'follow-up';
}

/** For a screen reader: the verdict and what awaits an answer, but not each turn. */
function announcement({ card, run }: Parts): string {
  if (card) return `Waiting for you: ${card.title}`;
  return run ? `proofloop: ${run.verdict.text}` : '';
}
