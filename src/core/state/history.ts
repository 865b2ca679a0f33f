import type { FileChange } from '../domain/files';
import type { FileEvent, HistoryEntry, MutableRunState, RunState, UndoStep } from '../domain/state';

interface Undo {
  at: number;
  changes: FileChange[];
  cleared: string[];
  partial: boolean;
}

export function addToHistory(state: MutableRunState, path: string, event: FileEvent): void {
  const history = state.histories.get(path) ?? [];
  history.push({ ...event, position: state.historyLength++, editsBefore: state.edits.get(path) });
  state.histories.set(path, history);
}

/** A file's entries, less those among the run's first `historyLength`. */
export function entriesSince(state: RunState, path: string, historyLength: number): HistoryEntry[] {
  return state.histories.get(path)?.filter(({ position }) => position >= historyLength) ?? [];
}

export function hasUnknownChange({ histories }: RunState, path: string): boolean {
  const history = histories.get(path) ?? [];
  return history.some((entry) => entry.type === 'changed' && entry.owner === 'unknown');
}

export function pushUndo(state: MutableRunState, { at, changes, cleared, partial }: Undo): void {
  addRestored(state, changes);
  if (changes.length === 0) return;
  const step = stepToComplete(state, changes) ?? newStep(state, at);
  step.changes = [...step.changes, ...changes];
  step.partial = partial;
  for (const path of cleared) {
    const edits = state.edits.get(path);
    if (edits) step.edits.set(path, edits);
    state.edits.delete(path);
  }
}

export function popUndo(state: MutableRunState): void {
  const step = state.redoStack.at(-1);
  if (!step) return;
  const paths = [...step.changes.map(({ path }) => path), ...step.edits.keys()];
  markRedone(state, step, paths);
}

/** An undo that was cut off and the one that finishes it are redone as one. */
function stepToComplete(state: MutableRunState, changes: FileChange[]): UndoStep | undefined {
  const last = state.redoStack.at(-1);
  if (!last?.partial) return undefined;
  const written = new Set(last.changes.map(({ path }) => path));
  return changes.some(({ path }) => written.has(path)) ? undefined : last;
}

export function newStep(state: MutableRunState, at: number): UndoStep {
  state.undoCount++;
  const step = { number: state.undoCount, at, changes: [], edits: new Map(), partial: false };
  state.redoStack.push(step);
  return step;
}

export function markRedone(state: MutableRunState, step: UndoStep, paths: string[]): void {
  const redone = new Set(paths);
  for (const path of redone) {
    const edits = step.edits.get(path);
    // Going back to a turn may have brought some of them back already.
    if (edits) state.edits.set(path, [...new Set([...edits, ...(state.edits.get(path) ?? [])])]);
    step.edits.delete(path);
  }
  step.changes = step.changes.filter(({ path }) => !redone.has(path));
  if (step.changes.length === 0) state.redoStack.splice(state.redoStack.indexOf(step), 1);
}

export function addRestored(state: MutableRunState, changes: FileChange[]): void {
  for (const change of changes) addToHistory(state, change.path, { type: 'restored', change });
}
