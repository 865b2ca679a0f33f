import { realpath, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../domain/errors';
import type { Host } from '../domain/ports';
import { acquireNestedLock, type Lock, Store } from '../journal';
import { pathWithin } from '../util/paths';
import { openWorkspace, type Workspace } from '../workspace';

export interface WorkspaceHandle {
  store: Store;
  workspace: Workspace;
}

/** Reads nothing but the folder's real path, by which every host finds the same store. */
export async function storeOf(host: Host, folder: string): Promise<{ store: Store; root: string }> {
  const root = await realpath(folder).catch(() => undefined);
  const isFolder = root !== undefined && (await stat(root)).isDirectory();
  if (!isFolder) throw new UsageError(`${folder} is not a folder. Name the project's folder.`);
  return { store: new Store(host.home, root), root };
}

export async function openHandle(host: Host, folder: string): Promise<WorkspaceHandle> {
  const { store, root } = await storeOf(host, folder);
  await store.create();
  const isInWorkspace = pathWithin(root, await realpath(store.folder)) !== undefined;
  // A store inside the workspace must not become part of its snapshots.
  if (isInWorkspace) {
    // A read-only store got this file when it was made.
    await writeFile(join(store.folder, '..', '.gitignore'), '*\n').catch(() => undefined);
  }
  const workspace = await openWorkspace({
    root,
    storeDir: store.snapshotsFolder,
    appRoot: host.appRoot,
  });
  return { store, workspace };
}

/** Shuts out every other run in this folder, above it and below it. */
export async function lockWorkspace(
  { store, workspace }: WorkspaceHandle,
  runId?: string,
): Promise<Lock> {
  const lock = await acquireNestedLock(store.lockPath, workspace.root, runId);
  try {
    await workspace.prepareToWrite();
    return lock;
  } catch (error) {
    await lock.release();
    throw error;
  }
}
