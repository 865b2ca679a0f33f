// A file that a process moved may be the only copy there is. It either goes back on undo, or stays.
import { Refusal, StoreError } from '../domain/errors';
import type { FileChange, FileVersion } from '../domain/files';
import { LIMITS } from '../domain/limits';
import type { Survey, Workspace } from '../workspace';

export interface Moves {
  /** What became of the ignored names from which files were moved. */
  ignoredOrigins: FileChange[];
  /** New paths of files that could not be put back where they were. */
  movedIn: string[];
}

interface MoveContext {
  workspace: Workspace;
  survey?: Survey;
  runStartedAt: number;
}

export async function findMoves(context: MoveContext, changes: FileChange[]): Promise<Moves> {
  const { workspace, survey, runStartedAt } = context;
  const moves: Moves = { ignoredOrigins: [], movedIn: [] };
  const changesByPath = new Map(changes.map((change) => [change.path, change]));
  const replacedHashes = new Set(changes.map(({ before }) => before?.hash));

  for (const { path, before, after } of changes) {
    if (!after) continue;
    const origin = await survey?.formerPathOf(path);
    if (origin?.wasIgnored) {
      const change = await changeOfIgnoredOrigin(context, origin.path, path);
      if (change) moves.ignoredOrigins.push(change);
      else moves.movedIn.push(path);
      continue;
    }

    const isAsItWas = replacedHashes.has(after.hash);
    if (isAsItWas) {
      if (!(await secure(workspace, path, after))) moves.movedIn.push(path);
    } else if (origin) {
      const original = changesByPath.get(origin.path)?.before;
      if (!original || !(await workspace.canRestore(original))) moves.movedIn.push(path);
    } else if (!before || (await survey?.wasReplaced(path))) {
      if (await workspace.wasMadeBefore(path, runStartedAt)) moves.movedIn.push(path);
    }
  }
  return moves;
}

/** Undefined if the bytes on either side cannot be kept. */
async function changeOfIgnoredOrigin(
  { workspace, survey }: MoveContext,
  origin: string,
  destination: string,
): Promise<FileChange | undefined> {
  // The process may have gone on to change the file under its new name.
  const held = survey?.heldFile(origin);
  if (held) await workspace.store(held.bytes);
  const before = held?.version ?? (await tryToKeep(workspace, destination));
  const after = await tryToKeep(workspace, origin);
  return before && after !== undefined ? { path: origin, before, after } : undefined;
}

/** Whether the store has these bytes, after copying them if no snapshot did. */
async function secure(workspace: Workspace, path: string, version: FileVersion): Promise<boolean> {
  if (await workspace.canRestore(version)) return true;
  return (await tryToKeep(workspace, path))?.hash === version.hash;
}

/** A file that cannot be kept stays where it is, which is no reason to end the run. */
export async function tryToKeep(
  workspace: Workspace,
  path: string,
): Promise<FileVersion | null | undefined> {
  try {
    return await workspace.keep(path, LIMITS.hashedBytes);
  } catch (error) {
    if (error instanceof Refusal || error instanceof StoreError) return undefined;
    throw error;
  }
}
