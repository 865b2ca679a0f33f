// All that a run changed, as one patch for `git apply`.
import { posix } from 'node:path';
import { Refusal } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { WholePatch } from '../domain/review';
import { gitPatch, type PatchSide } from '../edits/git-patch';
import type { RunContext } from '../evidence';
import { repositoryTop } from '../util/repository';
import { changedFiles, judgedChanges, netSteps } from '../state';
import { pathWithin } from '../util/paths';
import { type Contents, contentsOf } from './document';
import { traceAsLeft } from './replay';
import { isPresent, linesWithout } from './trace';

type Sides = [before: PatchSide | null, after: PatchSide | null];

/** It is made from the journal, so what happened to the files since does not alter it. */
export async function wholePatch(run: RunContext): Promise<WholePatch> {
  const { root } = run.workspace;
  // In a subfolder, git skips without a word each path that does not start at the repository's top.
  const folder = pathWithin(await repositoryTop(root), root) ?? '';
  const whole: WholePatch = { patch: '', omitted: [] };
  for (const path of changedFiles(run.log.state)) {
    try {
      whole.patch += await gitPatch(posix.join(folder, path), ...(await sidesOf(run, path)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      whole.omitted.push(path);
    }
  }
  return whole;
}

async function sidesOf(run: RunContext, path: string): Promise<Sides> {
  const steps = stepsOf(run, path);
  const before = steps[0]?.before ?? null;
  const after = steps.at(-1)?.after ?? null;
  const ownSides = steps.length > 1 ? await sidesOfOwnHunks(run, path) : undefined;
  if (ownSides) return ownSides;
  if (sameVersion(before, after)) return [null, null];
  return [await load(run, before), await load(run, after)];
}

/** There is more than one where the user changed the file in between. */
function stepsOf({ log: { state } }: RunContext, path: string): FileChange[] {
  if (state.mode === 'check') return judgedChanges(state).filter((change) => change.path === path);
  const history = state.histories.get(path) ?? [];
  return netSteps(history.flatMap((entry) => ('change' in entry ? entry.change : [])));
}

/** The user's lines are on both sides. Undefined if they cannot be parted from the run's. */
async function sidesOfOwnHunks(run: RunContext, path: string): Promise<Sides | undefined> {
  const { document, hunks } = await traceAsLeft(run, path);
  const present = hunks.filter(isPresent);
  const asWritten = present.map((hunk) => ({ ...hunk, oldLines: hunk.newLines }));
  const before = contentsOf(linesWithout(document, present));
  const after = contentsOf(linesWithout(document, asWritten));
  if (!before || !after) return undefined;
  return [await sideOf(run, before), await sideOf(run, after)];
}

async function sideOf(run: RunContext, contents: Contents): Promise<PatchSide | null> {
  if (contents.type === 'text') return contents;
  return contents.type === 'opaque' ? load(run, contents.version) : null;
}

async function load(run: RunContext, version: FileVersion | null): Promise<PatchSide | null> {
  return version && { mode: version.mode, bytes: await run.workspace.load(version.hash) };
}
