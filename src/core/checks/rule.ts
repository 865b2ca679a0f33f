import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';

type CheckName = Pick<Check, 'id' | 'title' | 'command'>;

/** A check without its name. */
export type Outcome = Omit<Check, keyof CheckName>;

/** One row of a checklist, and how it is decided. */
export interface Rule extends CheckName {
  /** Pure: no disk, clock or model. `earlier` holds the rows above this one. */
  judge: (state: RunState, earlier: readonly Check[]) => Outcome;
}

export const STALE: Outcome = {
  status: 'stale',
  detail: 'Files or packages changed after this was judged.',
};

export const NO_TEST_COMMAND: Outcome = {
  status: 'unavailable',
  detail: 'This project has no test command.',
};

export const AFTER_TESTS_PASS: Outcome = {
  status: 'pending',
  detail: 'Judged once the tests pass.',
};

/** For a check that reads the diff, while the present files are not compared with the base. */
export function notCompared({ stop }: RunState): Outcome {
  return stop ? STALE : { status: 'pending', detail: 'Judged when the run finishes.' };
}

/** Joins the sentences that there are. */
export function sentences(...parts: (string | undefined)[]): string {
  return parts.filter((part) => part !== undefined).join(' ');
}
