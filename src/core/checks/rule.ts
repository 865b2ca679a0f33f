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
