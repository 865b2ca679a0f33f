// Going back to a turn is an undo step that moves the conversation as well as the files.
import type { FileChange } from '../domain/files';
import type { MutableRunState, UndoStep } from '../domain/state';
import { listed } from '../util/wording';
import {
  addRestored,
  addToHistory,
  entriesSince,
  hasUnknownChange,
  markRedone,
  newStep,
} from './history';
import { goTo, momentAfter, presentMoment, presentTurns } from './moments';

interface WayBack {
  at: number;
  turn: number;
  changes: FileChange[];
  /** Files that keep later changes. */
  stayed: string[];
}

export function goBack(state: MutableRunState, { at, turn, changes, stayed }: WayBack): void {
  const moment = momentAfter(state, turn);
  const from = presentMoment(state);
  const step = newStep(state, at);
  step.changes = changes;
  step.wentBack = { from };
  for (const change of changes) {
    step.edits.set(change.path, state.edits.get(change.path) ?? []);
    rewindFile(state, change, moment.historyLength);
  }

  goTo(state, moment, stayed);
  // The undos since then were reversed with the rest, and this step is none of verified work.
  if (state.verified && !moment.wasUndone) {
    state.verified = { ...state.verified, undoCount: state.undoCount };
  }
  const went = `You went back to turn ${turn}.`;
  state.stop ??= {
    reason: 'cancelled',
    detail: `The run stands after turn ${turn}.`,
    wentBack: true,
  };
  const rest = stayed.length > 0 ? ` Later changes stay in ${listed(stayed)}.` : '';
  state.timeline.push({ kind: 'notice', text: went + rest });
}

/** The conversation returns at once. A file that cannot waits on the stack, as after any undo. */
export function redoGoingBack(
  state: MutableRunState,
  step: UndoStep,
  changes: FileChange[],
  redone: string[],
): void {
  const moment = step.wentBack?.from;
  if (!moment) return;
  step.wentBack = undefined;
  for (const change of changes) {
    const since = entriesSince(state, change.path, moment.historyLength);
    if (since.some(({ type }) => type === 'changed')) {
      addRestored(state, [change]);
    } else {
      rewindFile(state, change, moment.historyLength);
      step.edits.delete(change.path);
    }
  }
  markRedone(state, step, redone);
  const stayed = step.changes.map(({ path }) => path);
  goTo(state, moment, stayed);
  const turn = presentTurns(state).at(-1)?.number;
  state.timeline.push({ kind: 'notice', text: `Redo brought the run back to turn ${turn}.` });
}

/**
 * After a new turn, a redo would take that turn's work unasked, so the way to the left turns is to go
 * there. What none of them holds, and may be the user's, can still be redone.
 */
export function goOn(state: MutableRunState): void {
  state.optionsAsTold = undefined;
  for (const step of state.redoStack.filter(({ wentBack }) => wentBack)) {
    step.wentBack = undefined;
    step.changes = step.changes.filter(({ path }) => hasUnknownAfterTurns(state, path));
    if (step.changes.length === 0) state.redoStack.splice(state.redoStack.indexOf(step), 1);
  }
}

/** As from a later `verify`, or from a redo of such a change. */
function hasUnknownAfterTurns(state: MutableRunState, path: string): boolean {
  const { historyLength } = momentAfter(state, state.turns.length - 1);
  const later = entriesSince(state, path, historyLength);
  const hasChanged = later.some(({ type }) => type === 'changed' || type === 'restored');
  return hasChanged && hasUnknownChange(state, path);
}

function rewindFile(state: MutableRunState, change: FileChange, historyLength: number): void {
  const { path } = change;
  const [first] = entriesSince(state, path, historyLength);
  addToHistory(state, path, { type: 'rewound', change, historyLength });
  if (first?.editsBefore) state.edits.set(path, first.editsBefore);
  else state.edits.delete(path);
}
