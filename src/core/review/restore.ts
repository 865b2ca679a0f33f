// The one place where an undo or a redo touches files: store, journal, and only then write.
import { Refusal, UsageError } from '../domain/errors';
import type { EventOf } from '../domain/events';
import { type FileChange, type FileVersion, type FolderChange, sameVersion } from '../domain/files';
import type { LeftFile, TakenHunk, UndoResult } from '../domain/review';
import type { RunState } from '../domain/state';
import { listed } from '../util/wording';
import type { ReviewContext } from './context';
import { type Contents, undefinedIfRefused } from './document';

type Intent = Omit<EventOf<'restore-started'>, 'type' | 'at'>;

/** A file as it was found, and what it is to become. */
export interface Rewrite {
  path: string;
  present: FileVersion | null;
  wanted: Contents;
}

/** Saving puts what the user has typed on disk, from where it reaches the store like the rest. */
export async function saveFirst({ host }: ReviewContext, paths: string[]): Promise<void> {
  const wanted = new Set(paths);
  const findUnsaved = (): string[] =>
    host.editor?.unsavedFiles().filter((path) => wanted.has(path)) ?? [];
  if (findUnsaved().length === 0) return;
  await host.editor?.save(findUnsaved());
  const unsaved = findUnsaved();
  if (unsaved.length > 0) {
    throw new UsageError(
      `${listed(unsaved, 5)} could not be saved, so nothing was taken back. Save or revert it first.`,
    );
  }
}

/** Puts both sides in the store. Undefined if it cannot hold the file that is on disk. */
export async function storeRewrite(
  run: ReviewContext,
  rewrite: Rewrite,
): Promise<FileChange | undefined> {
  const { path, present } = rewrite;
  const before = await run.workspace.keep(path).catch(undefinedIfRefused);
  if (before === undefined) return undefined;
  if (!sameVersion(before, present)) {
    throw new UsageError(`${path} changed just now, so nothing was written. Try again.`);
  }
  return { path, before, after: await storeWanted(run, rewrite, before) };
}

async function storeWanted(
  { workspace, log }: ReviewContext,
  { path, wanted }: Rewrite,
  present: FileVersion | null,
): Promise<FileVersion | null> {
  if (wanted.type === 'missing') return null;
  if (wanted.type === 'opaque' && wanted.version.permissions !== undefined) return wanted.version;
  const { hash, mode } =
    wanted.type === 'opaque'
      ? wanted.version
      : { hash: await workspace.store(wanted.bytes), mode: wanted.mode };
  // A file that was ever private comes back private.
  const history = log.state.histories.get(path) ?? [];
  const earlier = history.map((entry) => ('change' in entry ? entry.change.before : null));
  const known = [...earlier, present]
    .filter((version) => version?.mode === mode)
    .flatMap((version) => version?.permissions ?? []);
  if (known.length === 0) return { hash, mode };
  return { hash, mode, permissions: known.reduce((shared, bits) => shared & bits) };
}

export async function restore(run: ReviewContext, intent: Intent): Promise<void> {
  const { log, workspace } = run;
  log.record({ type: 'restore-started', ...intent });
  await log.flush();
  try {
    await workspace.restore(intent.changes, log.state.startedAt, folderChangesOf(log.state));
  } catch (error) {
    await settleRestore(run);
    throw error instanceof Refusal ? new UsageError(`${error.message} Try again.`) : error;
  }
  log.record({ type: 'restore-ended' });
}

/** Oldest first. */
function folderChangesOf({ histories }: RunState): FolderChange[] {
  const entries = [...histories.values()].flat();
  const events = new Set(entries.flatMap((entry) => (entry.type === 'changed' ? entry.event : [])));
  return [...events].sort((one, other) => one.at - other.at).flatMap(({ folders = [] }) => folders);
}

/** Ends an undo or a redo that was cut off. The disk says how far it came. */
export async function settleRestore({ log, workspace }: ReviewContext): Promise<void> {
  const { restoring } = log.state;
  if (!restoring) return;
  const unwritten: string[] = [];
  const unsure: string[] = [];
  for (const { path, before, after } of restoring.changes) {
    const onDisk = await workspace.versionOnDisk(path);
    if (sameVersion(onDisk, before)) unwritten.push(path);
    else if (!sameVersion(onDisk, after)) unsure.push(path);
  }
  log.record({ type: 'restore-ended', unwritten, unsure });
}

export function resultOf(
  restored: string[],
  left: LeftFile[],
  taken: TakenHunk[] = [],
): UndoResult {
  return { restored, taken, left, conflicts: left.map(({ path }) => path) };
}
