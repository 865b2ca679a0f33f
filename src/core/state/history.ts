import type { EventOf } from '../domain/events';
import type { FileChange } from '../domain/files';
import type { HistoryEntry, MutableRunState, UndoStep } from '../domain/state';

interface Undo {
  at: number;
  changes: FileChange[];
  cleared: string[];
  partial: boolean;
}

export function addToHistory(state: MutableRunState, path: string, entry: HistoryEntry): void {
  const history = state.histories.get(path) ?? [];
  history.push(entry);
  state.histories.set(path, history);
}

export function endRestore(state: MutableRunState, ending: EventOf<'restore-ended'>): void {
  const intent = state.restoring;
  if (!intent) return;
  state.restoring = undefined;
  const unwritten = new Set(ending.unwritten);
  const unsure = new Set(ending.unsure);
  const isWritten = (path: string): boolean => !unwritten.has(path) && !unsure.has(path);
  const changes = intent.changes.filter(({ path }) => !unwritten.has(path));

  if (intent.redoes) {
    addRestored(state, changes);
    const step = state.redoStack.find(({ number }) => number === intent.redoes?.undo);
    if (step) markRedone(state, step, intent.redoes.paths.filter(isWritten));
  } else {
    const cleared = (intent.cleared ?? []).filter(isWritten);
    pushUndo(state, { at: intent.at, changes, cleared, partial: unwritten.size > 0 });
  }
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

function newStep(state: MutableRunState, at: number): UndoStep {
  state.undoCount++;
  const step = { number: state.undoCount, at, changes: [], edits: new Map(), partial: false };
  state.redoStack.push(step);
  return step;
}

function markRedone(state: MutableRunState, step: UndoStep, paths: string[]): void {
  const redone = new Set(paths);
  for (const path of redone) {
    const edits = step.edits.get(path);
    if (edits) state.edits.set(path, [...edits, ...(state.edits.get(path) ?? [])]);
    step.edits.delete(path);
  }
  step.changes = step.changes.filter(({ path }) => !redone.has(path));
  if (step.changes.length === 0) state.redoStack.splice(state.redoStack.indexOf(step), 1);
}

function addRestored(state: MutableRunState, changes: FileChange[]): void {
  for (const change of changes) addToHistory(state, change.path, { type: 'restored', change });
}
