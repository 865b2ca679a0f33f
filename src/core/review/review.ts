import { type FileChange, type FilePatch, type FileVersion, sameVersion } from '../domain/files';
import type { ReviewFile } from '../domain/session';
import type { RunState } from '../domain/state';
import { type RunContext, storeText, textOf } from '../evidence';
import { changedFiles, netSteps } from '../state';
import { patchesOf } from '../tools';
import { storedVersionOnDisk, withoutSteps } from './undo';

/** The steps under review, by file: a fix's own, or the whole change that a check judged. */
function stepsUnderReview(state: RunState): Map<string, FileChange[]> {
  if (state.mode === 'fix')
    return new Map(
      changedFiles(state).map((path) => [path, netSteps(state.edits.get(path) ?? [])]),
    );
  const comparison =
    state.comparisons.get(state.snapshot) ?? [...state.comparisons.values()].at(-1);
  return new Map(comparison?.changes.map((change) => [change.path, [change]]));
}

export async function reviewFiles({
  log: { state },
  workspace,
}: RunContext): Promise<ReviewFile[]> {
  const files: ReviewFile[] = [];
  for (const [path, steps] of stepsUnderReview(state)) {
    const review = state.reviews.get(path);
    if (review?.done) continue;
    const present = await storedVersionOnDisk(workspace, path);
    // The user's own edits are not up for review, where they can be told apart.
    const unmixed = review ? review.baseline : await withoutSteps(workspace, present, steps);
    const version = unmixed === undefined ? (steps[0]?.before ?? null) : unmixed;
    if (sameVersion(version, present)) continue;
    const [baseline, text] = [await textOf(workspace, version), await textOf(workspace, present)];
    files.push({
      path,
      baseline: baseline === undefined ? '' : baseline,
      deleted: present === null,
      opaque: baseline === undefined || text === undefined,
    });
  }
  return files;
}

export async function advanceReview(
  { log, workspace }: RunContext,
  path: string,
  { baseline, done }: { baseline: string | null; done: boolean },
): Promise<void> {
  const steps = stepsUnderReview(log.state).get(path) ?? [];
  const like: FileVersion | null = steps.at(-1)?.after ?? steps[0]?.before ?? null;
  const version = done || baseline === null ? null : await storeText(workspace, baseline, like);
  log.record({ type: 'reviewed', path, baseline: version, done });
}

export function patchesOfRun(
  { log: { state }, workspace }: RunContext,
  actionId: string | undefined,
): Promise<FilePatch[]> {
  return patchesOf(
    workspace,
    actionId === undefined
      ? [...stepsUnderReview(state).values()].flat()
      : (state.actions.get(actionId)?.changes ?? []),
  );
}
