import { runOptionsSchema } from '../../src/core/domain/options';
import { initialState } from '../../src/core/state';

/** The state of a run that has just started. */
export function startedState(options = {}) {
  return initialState({
    type: 'started',
    at: 0,
    format: 1,
    id: 'run',
    kind: 'fix',
    root: 'project',
    goal: 'A task.',
    options: runOptionsSchema.parse({ testCommand: 'test', ...options }),
    base: 'base',
    environment: { key: 'installed', versions: {} },
  });
}
