import type { FileChange, SnapshotId } from '../domain/files';
import { isCommandLeftover, isTestLeftover } from './leftovers';
import type { RunContext } from './run-context';

export interface MeasuredChanges {
  snapshot: SnapshotId;
  /** By the process. */
  changes: FileChange[];
  /** Saved in the editor meanwhile. */
  byUser: FileChange[];
}

/**
 * What changed while a process ran in the workspace. Its leftovers are left out of snapshots, for
 * as long as nobody else touches them.
 */
export async function measureChanges(
  { workspace, host, log }: RunContext,
  since: { snapshot: SnapshotId; time: number },
  process: 'tests' | 'command',
): Promise<MeasuredChanges> {
  const found = await workspace.snapshot();
  if (found === since.snapshot) return { snapshot: found, changes: [], byUser: [] };

  const differences = await workspace.diff(since.snapshot, found);
  const savedByUser = new Set(host.editor?.savedSince(since.time));
  const isLeftover = process === 'tests' ? isTestLeftover : isCommandLeftover;
  const leftovers = differences
    .filter(({ path }) => !savedByUser.has(path) && !log.state.edits.has(path))
    .filter(isLeftover);
  if (leftovers.length > 0) await workspace.leaveOut(leftovers);

  // A changed ignore rule makes untouched files seem to come or go.
  const seeming = await workspace.changesOfVisibility(differences, since.time);
  const notChanges = new Set([...leftovers, ...seeming]);
  const changes = differences.filter((change) => !notChanges.has(change));
  return {
    snapshot: leftovers.length > 0 ? await workspace.snapshot() : found,
    changes: changes.filter(({ path }) => !savedByUser.has(path)),
    byUser: changes.filter(({ path }) => savedByUser.has(path)),
  };
}
