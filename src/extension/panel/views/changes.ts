import type { FileUnderReview, ReviewHunk } from '../../../core/domain/review';
import type { RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import type { ChangesView } from '../../../protocol';
import { redoSteps } from '../../review/redo-steps';
import { sample } from './bounds';

const LISTED_FILES = 100;

type FileView = ChangesView['files']['items'][number];

function changeOf(
  state: RunState,
  path: string,
  file: FileUnderReview | undefined,
): FileView['change'] {
  if (file?.kind === 'created') return 'added';
  if (file?.kind === 'deleted') return 'deleted';
  const compared = state.comparisons.get(state.snapshot)?.changes;
  const steps = state.edits.get(path) ?? [compared?.find((change) => change.path === path)];
  if (steps.at(-1)?.after === null) return 'deleted';
  return steps[0]?.before === null ? 'added' : 'modified';
}

function isPending({ decision }: ReviewHunk): boolean {
  return decision === 'pending';
}

export function changesOf(
  state: RunState,
  { changedFiles }: RunResult,
  review: readonly FileUnderReview[],
): ChangesView | null {
  const reviewed = new Map(
    review.filter(({ leftover }) => !leftover).map((file) => [file.path, file]),
  );
  const paths = [...new Set([...changedFiles, ...reviewed.keys()])];
  if (paths.length === 0 && redoSteps(state) === 0) return null;

  const fileView = (path: string): FileView => {
    const file = reviewed.get(path);
    const pending = file?.hunks.filter(isPending) ?? [];
    return {
      path,
      change: changeOf(state, path, file),
      inReview: pending.length > 0,
      hasUnknown: pending.some(({ owner }) => owner === 'unknown'),
      undoable: file !== undefined,
    };
  };
  return {
    files: sample(paths, LISTED_FILES, fileView),
    version: state.snapshot,
    canKeep: [...reviewed.values()].some(({ hunks }) => hunks.some(isPending)),
    canUndo: review.length > 0,
    redoSteps: redoSteps(state),
  };
}
