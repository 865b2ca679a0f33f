import { Refusal, UsageError } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { UndoResult } from '../domain/session';
import { mergeBytes } from '../edits';
import { observe, type RunContext } from '../evidence';
import { changedFiles, netSteps } from '../state';
import type { Workspace } from '../workspace';

/**
 * The file without these steps and with everything else that was done to it. Undefined if the two
 * touch the same lines.
 */
export async function withoutSteps(
  workspace: Workspace,
  present: FileVersion | null,
  steps: readonly FileChange[],
): Promise<FileVersion | null | undefined> {
  let version = present;
  try {
    for (const { before, after } of netSteps(steps).reverse()) {
      if (sameVersion(version, after) || sameVersion(version, before)) {
        version = before;
        continue;
      }
      if (
        !version ||
        !before ||
        !after ||
        [version, before, after].some(({ mode }) => mode === 'link')
      ) {
        return undefined;
      }
      const merged = mergeBytes(
        await workspace.load(after.hash),
        await workspace.load(version.hash),
        await workspace.load(before.hash),
      );
      if (!merged) return undefined;
      version = {
        hash: await workspace.store(merged),
        mode: version.mode === after.mode ? before.mode : version.mode,
      };
    }
    if (version && !sameVersion(version, present)) await workspace.load(version.hash);
    return version;
  } catch (error) {
    // No copy was kept of a file past the size limit.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** What is on disk, kept in the store so that it can be merged, and put back. */
export async function storedVersionOnDisk(
  workspace: Workspace,
  path: string,
): Promise<FileVersion | null> {
  const version = await workspace.versionOnDisk(path).catch(() => null);
  const file =
    version && version.mode !== 'link' ? await workspace.read(path).catch(() => null) : null;
  return file ? { ...file.version, hash: await workspace.store(file.bytes) } : version;
}

export async function undo(run: RunContext, paths?: string[]): Promise<UndoResult> {
  const { state } = run.log;
  const own =
    state.mode === 'fix' ? changedFiles(state).filter((path) => paths?.includes(path) ?? true) : [];
  const { changes, conflicts } = await planReversal(
    run,
    new Map(own.map((path) => [path, state.edits.get(path) ?? []])),
  );
  const undone = own.filter((path) => !conflicts.includes(path));
  if (undone.length > 0) await applyUndo(run, changes, undone);
  return { restored: changes.map(({ path }) => path), conflicts, taken: [], left: [] };
}

export async function redo(run: RunContext): Promise<UndoResult> {
  const lastUndo = run.log.state.redoStack.at(-1);
  if (!lastUndo) {
    throw new UsageError('Nothing of this run has been undone, so there is nothing to redo.');
  }
  const { changes, conflicts } = await planReversal(
    run,
    new Map(lastUndo.changes.map((change) => [change.path, [change]])),
  );
  if (conflicts.length > 0) return { restored: [], conflicts, taken: [], left: [] };
  await write(run, changes);
  run.log.record({ type: 'redone' });
  await observe(run);
  return { restored: changes.map(({ path }) => path), conflicts, taken: [], left: [] };
}

/** `paths` are the files in which nothing of the run is left. */
export async function applyUndo(
  run: RunContext,
  changes: FileChange[],
  paths: string[],
): Promise<void> {
  await write(run, changes);
  run.log.record({ type: 'undone', changes, paths });
  await observe(run);
}

async function write({ log, workspace }: RunContext, changes: FileChange[]): Promise<void> {
  // Nothing is written unless the journal still can be.
  await log.flush();
  await workspace.apply(changes).catch((error: unknown) => {
    throw error instanceof Refusal ? new UsageError(`${error.message} Try again.`) : error;
  });
}

async function planReversal(
  run: RunContext,
  stepsByPath: Map<string, readonly FileChange[]>,
): Promise<{ changes: FileChange[]; conflicts: string[] }> {
  const { workspace, host } = run;
  await workspace.snapshot();
  const unsaved = host.editor?.unsavedFiles() ?? [];
  const changes: FileChange[] = [];
  const conflicts: string[] = [];
  for (const [path, steps] of stepsByPath) {
    const before = await storedVersionOnDisk(workspace, path);
    const after = unsaved.includes(path) ? undefined : await withoutSteps(workspace, before, steps);
    if (after === undefined) conflicts.push(path);
    else if (!sameVersion(before, after)) changes.push({ path, before, after });
  }
  return { changes, conflicts };
}
