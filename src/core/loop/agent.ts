import { ContextWindow } from '../context';
import type { Models, UserPort } from '../domain/ports';
import { Gatherer, type RunContext } from '../evidence';
import { Budget } from './budget';
import { ModelClient } from './model-client';

/** What the parts of the loop share, from one start or resume to its stop. */
export interface Agent {
  run: RunContext;
  /** Aborted by the user, or when the time is spent. */
  signal: AbortSignal;
  budget: Budget;
  window: ContextWindow;
  model: ModelClient;
  gatherer: Gatherer;
  close(): Promise<void>;
}

export interface LoopRequest {
  models: Models;
  signal: AbortSignal;
  /** No earlier test run is reused. */
  fresh?: boolean;
}

export function startAgent(
  given: RunContext,
  { models, signal: cancel, fresh }: LoopRequest,
): Agent {
  const budget = new Budget(given.log);
  const signal = AbortSignal.any([cancel, budget.signal]);
  const { user } = given.host;
  const untimedUser: UserPort | undefined = user && {
    ask: (prompt, asking) => budget.offTheClock(() => user.ask(prompt, asking)),
  };
  const run = { ...given, host: { ...given.host, user: untimedUser } };
  const window = new ContextWindow(run.log);
  const gatherer = new Gatherer(run, signal, { ownsChanges: true, fresh });
  // The copy for the baseline is made while the model thinks, so that it does not delay the first request.
  const baseline = setTimeout(() => gatherer.startBaseline(), 100);
  return {
    run,
    signal,
    budget,
    window,
    gatherer,
    model: new ModelClient({ run, models, window, budget, signal }),
    async close() {
      clearTimeout(baseline);
      budget.close();
      await gatherer.close();
    },
  };
}
