import { Refusal } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { ReviewFile, ReviewProgress } from '../domain/session';
import type { RunState } from '../domain/state';
import { decodeText, encodeLike, encodingOf } from '../edits';
import { type RunContext, storeText } from '../evidence';
import { changedFiles, judgedChanges, netSteps } from '../state';
import { namedEncoding } from '../tools';
import type { Workspace } from '../workspace';
import { storedVersionOnDisk, withoutSteps } from './old-undo';

/** The steps under review, by file: a fix's own, or the whole change that a check judged. */
function stepsUnderReview(state: RunState): Map<string, FileChange[]> {
  if (state.mode === 'check') {
    return new Map(judgedChanges(state).map((change) => [change.path, [change]]));
  }
  return new Map(changedFiles(state).map((path) => [path, netSteps(state.edits.get(path) ?? [])]));
}

export async function reviewFiles(run: RunContext): Promise<ReviewFile[]> {
  const { log, workspace } = run;
  const { state } = log;
  const files: ReviewFile[] = [];
  for (const [path, steps] of stepsUnderReview(state)) {
    const review = state.reviews.get(path);
    if (review?.done) continue;
    const present = await storedVersionOnDisk(workspace, path);
    // The user's own edits are not up for review, where they can be told apart.
    const unmixed = review ? review.baseline : await withoutSteps(workspace, present, steps);
    const version = unmixed === undefined ? (steps[0]?.before ?? null) : unmixed;
    if (sameVersion(version, present)) continue;
    files.push(await reviewFileOf(run, path, version, present));
  }
  return files;
}

async function reviewFileOf(
  run: RunContext,
  path: string,
  baselineVersion: FileVersion | null,
  presentVersion: FileVersion | null,
): Promise<ReviewFile> {
  const before = await bytesOf(run.workspace, baselineVersion);
  const after = await bytesOf(run.workspace, presentVersion);
  const named = namedEncoding(run, path);
  // If one side is UTF-8, undoing a hunk must not write its letters back in the legacy encoding.
  const fitsBoth = [before, after].every(
    (bytes) => !bytes || encodingOf(bytes, named)?.name === named,
  );
  const encoding = fitsBoth ? named : undefined;
  const baseline = before && decodeText(before, encoding);
  const text = after && decodeText(after, encoding);
  return {
    path,
    baseline: baseline === undefined ? '' : baseline,
    deleted: presentVersion === null,
    opaque: baseline === undefined || text === undefined,
    ...(encoding !== undefined && { encoding }),
  };
}

/** `null`: no such file. `undefined`: a link, or a file too large to have been kept. */
async function bytesOf(
  workspace: Workspace,
  version: FileVersion | null,
): Promise<Buffer | null | undefined> {
  if (version === null) return null;
  if (version.mode === 'link') return undefined;
  try {
    return await workspace.load(version.hash);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function advanceReview(
  run: RunContext,
  path: string,
  progress: ReviewProgress,
): Promise<void> {
  const baseline = await storeBaseline(run, path, progress);
  run.log.record({ type: 'reviewed', path, baseline, done: progress.done });
}

async function storeBaseline(
  { log, workspace }: RunContext,
  path: string,
  { baseline, done, encoding }: ReviewProgress,
): Promise<FileVersion | null> {
  if (done || baseline === null) return null;
  const steps = stepsUnderReview(log.state).get(path) ?? [];
  const like = steps.at(-1)?.after ?? steps[0]?.before ?? null;
  if (encoding === undefined) return storeText(workspace, baseline, like);
  const hash = await workspace.store(encodeLike(null, baseline, encoding));
  return { hash, mode: like?.mode ?? 'file' };
}
