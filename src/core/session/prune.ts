import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sameVersion } from '../domain/files';
import { LIMITS } from '../domain/limits';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { Journal } from '../journal';
import { changedFiles, reduce } from '../state';

/** Pruning goes this far below a limit, so that it is seldom needed. */
const SLACK = 0.8;
const MEASURE_EVERY_MS = 3_600_000;
const CACHED_EVIDENCE = 300;

/** Keeps a workspace's store within its limits, oldest run first. To be called under the lock. */
export async function prune(
  run: RunContext,
  limits: { storedRuns: number; storeBytes: number } = LIMITS,
): Promise<void> {
  const { store } = run;
  const runs = await store.runs();
  const marker = join(store.folder, 'measured');
  const isDue =
    Date.now() - ((await stat(marker).catch(() => undefined))?.mtimeMs ?? 0) > MEASURE_EVERY_MS;
  if (runs.length <= limits.storedRuns && !isDue) return;
  await writeFile(marker, '', { mode: 0o600 });

  let ids = runs.map(({ id }) => id);
  if (ids.length > limits.storedRuns)
    ids = await dropOldest(run, ids, Math.floor(limits.storedRuns * SLACK));
  await trimEvidence(store.evidenceFolder);
  const isTooLarge = async (): Promise<boolean> => (await sizeOf(store.folder)) > limits.storeBytes;
  if (await isTooLarge()) await rm(store.buildCacheFolder, { recursive: true, force: true });
  for (let before = Infinity; ids.length < before && (await isTooLarge());) {
    before = ids.length;
    ids = await dropOldest(run, ids, Math.floor(ids.length / 2));
  }
}

/** `ids` are newest first. Gives those that are left, which are more than `keep` if too many await review. */
async function dropOldest(run: RunContext, ids: string[], keep: number): Promise<string[]> {
  const { store, workspace, log } = run;
  const left = new Set(ids);
  const needed = { snapshots: [] as string[], hashes: [] as string[] };
  let allKnown = true;
  for (const id of ids.toReversed()) {
    const state =
      id === log.state.id
        ? log.state
        : await new Journal(store.journalPath(id)).read().then(reduce, () => undefined);
    if (state && left.size > keep && state !== log.state && !(await awaitsReview(run, state))) {
      await rm(store.runFolder(id), { recursive: true, force: true });
      left.delete(id);
    } else if (state) addReferences(state, needed);
    else allKnown = false;
  }
  // A run that cannot be read may need anything.
  if (allKnown) await workspace.collectGarbage(needed);
  return [...left];
}

/** Its changes were neither kept, nor undone, nor committed. */
async function awaitsReview({ workspace }: RunContext, state: RunState): Promise<boolean> {
  if (state.mode === 'check') return false;
  const open: string[] = [];
  for (const path of changedFiles(state).filter((file) => !state.reviews.get(file)?.done)) {
    const onDisk = await workspace.versionOnDisk(path).catch(() => null);
    if (!sameVersion(onDisk, state.edits.get(path)?.[0]?.before ?? null)) open.push(path);
  }
  const interrupted = [...state.actions.values()].some(({ status }) => status === 'pending');
  return interrupted || (open.length > 0 && !(await workspace.isCommitted(open)));
}

function addReferences(
  state: RunState,
  { snapshots, hashes }: { snapshots: string[]; hashes: string[] },
): void {
  const actions = [...state.actions.values()];
  const comparison = state.comparisons.get(state.snapshot);
  const named = [
    state.base,
    state.snapshot,
    comparison?.oldSource,
    comparison?.originals,
    actions.at(-1)?.snapshotAfter,
    ...actions.map(({ intent }) => intent?.snapshot),
  ];
  const undone = [
    ...(state.lastUndo?.changes ?? []),
    ...[...(state.lastUndo?.edits.values() ?? [])].flat(),
  ];
  const changes = [
    ...[...state.edits.values()].flat(),
    ...undone,
    ...(comparison?.changes ?? []),
    ...actions.flatMap(({ intent, changes: own }) => intent?.planned ?? own),
  ];
  const versions = [
    ...changes.flatMap(({ before, after }) => [before, after]),
    ...state.ignoredBefore.values(),
    ...[...state.reviews.values()].map(({ baseline }) => baseline),
    ...actions.map(({ result }) => result?.raw),
  ];
  for (const id of new Set(named)) if (id !== undefined) snapshots.push(id);
  for (const version of versions) if (version) hashes.push(version.hash);
}

async function trimEvidence(folder: string): Promise<void> {
  const paths = (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  if (paths.length <= CACHED_EVIDENCE) return;
  const dated = await Promise.all(
    paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })),
  );
  for (const { path } of dated.sort((one, other) => other.time - one.time).slice(CACHED_EVIDENCE))
    await rm(path, { force: true });
}

async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) bytes += await sizeOf(path);
    else if (entry.isFile()) bytes += (await stat(path).catch(() => undefined))?.size ?? 0;
  }
  return bytes;
}
