import type { RunState } from '../domain/state';
import { fix } from './fix';
import type { ChangeKind } from './kind';

export const KINDS: readonly ChangeKind[] = [fix];

/** For a new task, and for a run that names no kind, such as a `check`. */
export const DEFAULT_KIND: ChangeKind = fix;

export function kindOf({ mode }: RunState): ChangeKind {
  return KINDS.find(({ name }) => name === mode) ?? DEFAULT_KIND;
}
