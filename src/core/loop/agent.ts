import { ContextWindow } from '../context';
import type { RunRequest } from '../domain/session';
import type { UserPort } from '../domain/ports';
import { Gatherer, type RunContext } from '../evidence';
import { type Gather, gatheringWithStrength } from '../strength/foreground';
import { type Toolbox, toolboxFor } from '../tools';
import { Budget } from './budget';
import { ModelClient } from './model-client';
import { SecondOpinion } from './second-opinion/second-opinion';

/** The baseline's copy is made while the model thinks, so that the first request need not wait. */
const BASELINE_DELAY_MS = 100;

/** What the parts of the loop share, from one start or resume to its stop. */
export interface Agent {
  run: RunContext;
  /** Aborted by the user, or when the time is spent. */
  signal: AbortSignal;
  budget: Budget;
  window: ContextWindow;
  model: ModelClient;
  gatherer: Gatherer;
  /** All that a verdict needs, planted faults included. */
  gatherChecks: Gather;
  toolbox: Toolbox;
  secondOpinion: SecondOpinion;
  close(): Promise<void>;
}

export function startAgent(context: RunContext, request: RunRequest): Agent {
  const budget = new Budget(context.log);
  const signal = AbortSignal.any([request.signal, budget.signal]);
  const run = withUntimedUser(context, budget);
  const window = new ContextWindow(run.log);
  const { fresh } = request;
  const gatherer = new Gatherer(run, signal, { ownsChanges: true, fresh });
  const baselineTimer = setTimeout(() => gatherer.startBaseline(), BASELINE_DELAY_MS);
  const secondOpinion = new SecondOpinion(request.models.second ?? request.models.primary);
  return {
    run,
    signal,
    budget,
    window,
    gatherer,
    gatherChecks: gatheringWithStrength(run, () => gatherer.gather(), { signal, fresh }),
    secondOpinion,
    toolbox: toolboxFor(run),
    model: new ModelClient({ run, models: request.models, window, budget, signal }),
    async close() {
      clearTimeout(baselineTimer);
      budget.close();
      await Promise.all([secondOpinion.close(), gatherer.close()]);
    },
  };
}

/** A wait for the user's answer does not count against the time budget. */
export function withUntimedUser(run: RunContext, budget: Budget): RunContext {
  const { user } = run.host;
  if (!user) return run;
  const untimed: UserPort = {
    ask: (prompt, signal) => budget.offTheClock(() => user.ask(prompt, signal)),
  };
  return { ...run, host: { ...run.host, user: untimed } };
}
