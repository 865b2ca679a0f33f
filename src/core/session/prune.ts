import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../domain/limits';
import type { Opinion } from '../domain/opinion';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { Journal } from '../journal';
import { hasPendingHunks } from '../review';
import { changedFiles, hasUnknownChange, reachableMoments, reduce } from '../state';

interface StoreLimits {
  storedRuns: number;
  storeBytes: number;
}

/** Pruning goes this far below a limit, so that it is seldom needed. */
const SLACK = 0.8;
const MEASURE_EVERY_MS = 3_600_000;
const KEEP_UNKNOWN_WORK_MS = 30 * 24 * 3_600_000;
const CACHED_EVIDENCE = 300;

/** Keeps a workspace's store within its limits, oldest run first. To be called under the lock. */
export async function prune(run: RunContext, limits: StoreLimits = LIMITS): Promise<void> {
  const { store } = run;
  const runs = await store.runs();
  const hasTooManyRuns = runs.length > limits.storedRuns;
  const marker = join(store.folder, 'measured');
  const measured = await stat(marker).catch(() => undefined);
  const isDue = !measured || Date.now() - measured.mtimeMs > MEASURE_EVERY_MS;
  if (!hasTooManyRuns && !isDue) return;
  await writeFile(marker, '', { mode: 0o600 });

  let ids = runs.map(({ id }) => id);
  if (hasTooManyRuns) ids = await dropOldest(run, ids, Math.floor(limits.storedRuns * SLACK));
  await trimEvidence(store.evidenceFolder);

  const isTooLarge = async (): Promise<boolean> => (await sizeOf(store.folder)) > limits.storeBytes;
  if (!(await isTooLarge())) return;
  await rm(store.buildCacheFolder, { recursive: true, force: true });
  while (await isTooLarge()) {
    const left = await dropOldest(run, ids, Math.floor(ids.length / 2));
    if (left.length === ids.length) return;
    ids = left;
  }
}

/** `ids` are newest first. Gives those that are left: more than `keep` if many await review. */
async function dropOldest(run: RunContext, ids: string[], keep: number): Promise<string[]> {
  const left = new Set(ids);
  const snapshots: string[][] = [];
  const hashes: string[][] = [];
  let allReadable = true;
  for (const id of ids.toReversed()) {
    const isCurrent = id === run.log.state.id;
    const state = isCurrent ? run.log.state : await readState(run, id);
    if (!state) {
      allReadable = false;
    } else if (left.size <= keep || isCurrent || (await awaitsReview(run, state))) {
      snapshots.push(snapshotsNeededBy(state));
      hashes.push(hashesNeededBy(state));
    } else {
      await rm(run.store.runFolder(id), { recursive: true, force: true });
      left.delete(id);
    }
  }
  // A run that cannot be read may need anything.
  if (allReadable) {
    await run.workspace.collectGarbage({ snapshots: snapshots.flat(), hashes: hashes.flat() });
  }
  return [...left];
}

async function readState({ store }: RunContext, id: string): Promise<RunState | undefined> {
  const events = await new Journal(store.journalPath(id)).read().catch(() => undefined);
  return events && reduce(events);
}

/** Its changes were neither kept, nor undone, nor committed. */
async function awaitsReview({ workspace }: RunContext, state: RunState): Promise<boolean> {
  if (state.mode === 'check') return false;
  const wasInterrupted = [...state.actions.values()].some(({ status }) => status === 'pending');
  if (wasInterrupted || state.restoring || holdsUnknownWork(state)) return true;

  const undecided: string[] = [];
  for (const path of changedFiles(state)) {
    if (await hasPendingHunks(workspace, state, path)) undecided.push(path);
  }
  return undecided.length > 0 && !(await workspace.isCommitted(undecided));
}

/** A recent undo took something that may be the user's, and only this run can bring it back. */
function holdsUnknownWork(state: RunState): boolean {
  const recent = state.redoStack.filter(({ at }) => Date.now() - at < KEEP_UNKNOWN_WORK_MS);
  return recent.flatMap(({ changes }) => changes).some(({ path }) => hasUnknownChange(state, path));
}

function snapshotsNeededBy(state: RunState): string[] {
  const actions = [...state.actions.values()];
  const comparison = state.comparisons.get(state.snapshot);
  const ids = new Set([
    state.base,
    state.verified?.snapshot,
    ...state.followUps.map(({ earlierBase }) => earlierBase.snapshot),
    state.snapshot,
    comparison?.oldSource,
    comparison?.originals,
    ...reachableMoments(state).flatMap(({ base, verified }) => [base.snapshot, verified?.snapshot]),
    ...opinionsOf(state).map(({ snapshot }) => snapshot),
    // Any turn can become the last one again.
    ...state.turns.map((turn) => turn.actions.at(-1)?.snapshotAfter),
    ...actions.map(({ intent }) => intent?.snapshot),
  ]);
  return [...ids].filter((id) => id !== undefined);
}

function opinionsOf(state: RunState): Opinion[] {
  return [state, ...reachableMoments(state)].flatMap(({ opinions }) => [...opinions.values()]);
}

function hashesNeededBy(state: RunState): string[] {
  const entries = [...state.histories.values()].flat();
  const actions = [...state.actions.values()];
  const changes = [
    entries.flatMap((entry) => ('change' in entry ? entry.change : [])),
    state.restoring?.changes ?? [],
    ...opinionsOf(state).map(({ files }) => files),
    state.comparisons.get(state.snapshot)?.changes ?? [],
    ...actions.map((action) => action.intent?.planned ?? action.changes),
  ].flat();
  const versions = [
    ...changes.flatMap(({ before, after }) => [before, after]),
    ...state.ignoredBefore.values(),
    ...entries.map((entry) => (entry.type === 'kept-as-in' ? entry.version : null)),
    ...actions.map(({ result }) => result?.raw),
  ];
  return versions.flatMap((version) => version?.hash ?? []);
}

async function trimEvidence(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  if (names.length <= CACHED_EVIDENCE) return;
  const files = await Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      return { path, stats: await stat(path) };
    }),
  );
  const newestFirst = files.sort((one, other) => other.stats.mtimeMs - one.stats.mtimeMs);
  for (const { path } of newestFirst.slice(CACHED_EVIDENCE)) await rm(path, { force: true });
}

async function sizeOf(folder: string): Promise<number> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  let bytes = 0;
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      bytes += await sizeOf(path);
    } else if (entry.isFile()) {
      const stats = await stat(path).catch(() => undefined);
      bytes += stats?.size ?? 0;
    }
  }
  return bytes;
}
