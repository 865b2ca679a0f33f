import type { RunState } from '../domain/state';
import { fix } from './fix';
import type { ChangeKind } from './kind';

export const KINDS: readonly ChangeKind[] = [fix];

/** A `check` run names no kind, so it is judged as a fix. */
export function kindOf({ mode }: RunState): ChangeKind {
  return KINDS.find(({ name }) => name === mode) ?? fix;
}
