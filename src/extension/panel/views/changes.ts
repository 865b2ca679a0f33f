import type { RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import type { ChangesView } from '../../../protocol';
import { sample } from './bounds';

const LISTED_FILES = 100;

export function changesOf(state: RunState, { changedFiles }: RunResult): ChangesView | null {
  if (!changedFiles.length && !state.lastUndo) return null;
  const compared = new Map(
    state.comparisons.get(state.snapshot)?.changes.map((change) => [change.path, change]),
  );
  const undoable = (path: string): boolean => state.edits.has(path);
  const inReview = (path: string): boolean => undoable(path) && !state.reviews.get(path)?.done;
  const changeOf = (path: string): 'added' | 'modified' | 'deleted' => {
    const steps = state.edits.get(path) ?? [compared.get(path)];
    if (steps.at(-1)?.after === null) return 'deleted';
    return steps[0]?.before === null ? 'added' : 'modified';
  };
  return {
    files: sample(changedFiles, LISTED_FILES, (path) => ({
      path,
      change: changeOf(path),
      inReview: inReview(path),
      undoable: undoable(path),
    })),
    version: state.snapshot,
    canKeep: changedFiles.some(inReview),
    canUndo: changedFiles.some(undoable),
    canRedo: state.lastUndo !== undefined,
  };
}
