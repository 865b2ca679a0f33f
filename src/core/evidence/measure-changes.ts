// What a process did to the workspace, apart from what the user did meanwhile.
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FileChange, FolderChange, SnapshotId } from '../domain/files';
import { pathWithin } from '../util/paths';
import type { Survey } from '../workspace';
import { changesOfIgnoredFiles } from './ignored-changes';
import { isCommandLeftover, isDisposable, isTestLeftover } from './leftovers';
import { findMoves } from './moved-files';
import type { RunContext } from './run-context';
import { withoutSaves } from './saves';

type Process = 'tests' | 'command';

export interface MeasuringStart {
  snapshot: SnapshotId;
  time: number;
  /** Absent after a crash, since the journal holds only the snapshot and the time. */
  survey?: Survey;
}

/** The fields of a `changed` event. */
export interface ProcessChanges {
  snapshot: SnapshotId;
  /** In order. A file has several where the user saved it in between. */
  changes: FileChange[];
  /** What undo restores though no snapshot shows it: old logs, and ignored files. */
  leftovers?: FileChange[];
  /** New paths of files that were moved and cannot go back. */
  movedIn?: string[];
  folders?: FolderChange[];
}

export interface MeasuredChanges extends ProcessChanges {
  /** Saved in the editor meanwhile, or written by git for the user. */
  byUser: FileChange[];
}

/** To be called between the snapshot and the start of the process. */
export async function startMeasuring(
  { workspace, store }: RunContext,
  snapshot: SnapshotId,
  process: Process,
): Promise<MeasuringStart> {
  // The stores may lie in the workspace, as an ignored folder.
  const stores = await realpath(dirname(store.folder)).catch(() => dirname(store.folder));
  const isInStore = (path: string): boolean =>
    pathWithin(stores, join(workspace.root, path)) !== undefined;
  const survey = await workspace.survey({
    isThorough: process === 'command',
    isDisposable: (path) => isDisposable(path) || isInStore(path),
  });
  return { snapshot, time: survey.time, survey };
}

/** Leftovers are left out of snapshots, for as long as nobody else touches them. */
export async function measureChanges(
  run: RunContext,
  since: MeasuringStart,
  process: Process,
): Promise<MeasuredChanges> {
  const measured = await measureSnapshots(run, since, process);
  const { survey } = since;
  const leftovers = [...(measured.leftovers ?? [])];
  if (!survey) return { ...measured, leftovers: unlessEmpty(leftovers) };

  const settled = new Set([
    ...pathsOf([...measured.changes, ...measured.byUser, ...leftovers]),
    ...(run.host.editor?.savedSince(since.time) ?? []),
  ]);
  const onlyOlderThanRun = process === 'tests';
  leftovers.push(...(await changesOfIgnoredFiles(run, { survey, settled, onlyOlderThanRun })));
  const folders = await survey.folderChanges(pathsOf([...measured.changes, ...leftovers]));
  return { ...measured, leftovers: unlessEmpty(leftovers), folders: unlessEmpty(folders) };
}

function pathsOf(changes: FileChange[]): string[] {
  return changes.map(({ path }) => path);
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

async function measureSnapshots(
  run: RunContext,
  since: MeasuringStart,
  process: Process,
): Promise<MeasuredChanges> {
  const { workspace, host, log } = run;
  const { survey } = since;
  const found = await workspace.snapshot();
  if (found === since.snapshot) return { snapshot: found, changes: [], byUser: [] };

  const differences = await differencesSince(run, since, found);
  const saves = (await host.editor?.savesSince?.(since.time)) ?? [];
  const usersPaths = new Set([
    ...(host.editor?.savedSince(since.time) ?? []),
    ...saves.map(({ path }) => path),
  ]);
  const byGit = await writtenByGitForUser(run, survey, process);
  const isUsers = ({ path }: FileChange): boolean => usersPaths.has(path) || byGit.has(path);

  const isLeftover = process === 'tests' ? isTestLeftover : isCommandLeftover;
  const leftovers = new Set(
    differences
      .filter((change) => !isUsers(change) && !log.state.edits.has(change.path))
      .filter(isLeftover),
  );
  await workspace.leaveOut([...leftovers]);

  // A changed ignore rule makes untouched files seem to come or go.
  const seeming = new Set(await workspace.changesOfVisibility(differences, since.time));
  const real = differences.filter((change) => !leftovers.has(change) && !seeming.has(change));
  const byUser = real.filter(isUsers);
  const changes = real.filter((change) => !isUsers(change));

  const runStartedAt = log.state.startedAt;
  const { ignoredOrigins, movedIn } = await findMoves({ workspace, survey, runStartedAt }, changes);
  for (const change of ignoredOrigins) {
    workspace.track(change.path);
    log.record({ type: 'tracked', path: change.path, before: change.before });
    changes.push(change);
  }
  for (const change of byUser) {
    const savesOfFile = saves.filter(({ path }) => path === change.path);
    if (savesOfFile.length === 0 || byGit.has(change.path)) continue;
    changes.push(...(await withoutSaves(workspace, change, savesOfFile)));
  }

  const toRestore = [...leftovers]
    .filter((change) => change.before !== null && !seeming.has(change))
    .map((change) => asOnDisk(change, survey));
  const isOutdated = leftovers.size > 0 || ignoredOrigins.length > 0;
  return {
    snapshot: isOutdated ? await workspace.snapshot() : found,
    changes,
    byUser,
    leftovers: toRestore,
    movedIn: unlessEmpty(movedIn),
  };
}

async function differencesSince(
  { workspace }: RunContext,
  { snapshot, survey }: MeasuringStart,
  found: SnapshotId,
): Promise<FileChange[]> {
  const differences = await workspace.diff(snapshot, found);
  if (!survey) return differences;
  return differences.map((change) => ({
    ...change,
    before: change.before && survey.withPermissions(change.path, change.before),
  }));
}

/**
 * Tests do not move HEAD or the stash, so the user did. What a command does with git is its own
 * change, but for work that the user stashed before the run: the files are now its only home.
 */
async function writtenByGitForUser(
  { log }: RunContext,
  survey: Survey | undefined,
  process: Process,
): Promise<Set<string>> {
  const moves = (await survey?.gitMoves()) ?? [];
  const usersMoves = moves.filter(
    (move) =>
      process === 'tests' || (move.kind === 'stash-dropped' && move.madeAt <= log.state.startedAt),
  );
  return new Set(usersMoves.flatMap(({ paths }) => paths));
}

/** Snapshots show a file as it was before the first test run that changed it. */
function asOnDisk(change: FileChange, survey: Survey | undefined): FileChange {
  const earlier = survey?.hiddenLeftover(change.path);
  if (!survey || !earlier) return change;
  const before = earlier.after && survey.withPermissions(change.path, earlier.after);
  return { ...change, before };
}
