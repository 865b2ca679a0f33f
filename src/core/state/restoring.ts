import type { EventOf } from '../domain/events';
import type { MutableRunState } from '../domain/state';
import { goBack, redoGoingBack } from './going-back';
import { addRestored, markRedone, pushUndo } from './history';

/** Takes in an undo, a redo or a way back to a turn, as far as it came. */
export function endRestore(state: MutableRunState, ending: EventOf<'restore-ended'>): void {
  const intent = state.restoring;
  if (!intent) return;
  state.restoring = undefined;
  const { at, redoes, backTo } = intent;
  const unwritten = new Set(ending.unwritten);
  const unsure = new Set(ending.unsure);
  const isWritten = (path: string): boolean => !unwritten.has(path) && !unsure.has(path);
  const changes = intent.changes.filter(({ path }) => !unwritten.has(path));
  const neverBegan = changes.length === 0 && unwritten.size > 0;

  if (redoes) {
    const step = state.redoStack.find(({ number }) => number === redoes.undo);
    const redone = redoes.paths.filter(isWritten);
    if (step?.wentBack) {
      if (!neverBegan) redoGoingBack(state, step, changes, redone);
      return;
    }
    addRestored(state, changes);
    if (step) markRedone(state, step, redone);
  } else if (backTo) {
    const stayed = [...backTo.stayed, ...unwritten];
    if (!neverBegan) goBack(state, { at, turn: backTo.turn, changes, stayed });
  } else {
    const cleared = (intent.cleared ?? []).filter(isWritten);
    pushUndo(state, { at, changes, cleared, partial: unwritten.size > 0 });
  }
}
