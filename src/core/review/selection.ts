import type { FileSelection, KeepRequest } from '../domain/review';
import type { RunState } from '../domain/state';

/** Sorted. What a check judged is the user's own work, so it is never under review. */
export function pathsUnderReview({ mode, histories }: RunState): string[] {
  return mode === 'fix' ? [...histories.keys()].sort() : [];
}

/** Each file once, and only those that the run has changed. */
export function selectedFiles(state: RunState, { files }: KeepRequest): FileSelection[] {
  return pathsUnderReview(state).flatMap((path) => {
    const selections = files?.filter((file) => file.path === path) ?? [{ path }];
    if (selections.length === 0) return [];
    if (selections.some(({ hunks }) => !hunks)) return [{ path }];
    return [{ path, hunks: selections.flatMap(({ hunks = [] }) => hunks) }];
  });
}
