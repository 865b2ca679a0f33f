import type { RunState } from '../../core/domain/state';

/** How many undos wait to be redone. One that a crash cut off is not yet on the stack. */
export function redoSteps({ redoStack, restoring }: RunState): number {
  return Math.max(redoStack.length, restoring ? 1 : 0);
}
