import { posix } from 'node:path';
import type { FileChange } from '../../domain/files';
import { forEachLimited } from '../../util/concurrency';
import { statsBelow } from '../disk/files';

/**
 * A change of .gitignore makes files seem to come or go. Undoing such an "addition" would delete a
 * file of the user's.
 */
export async function changesOfVisibility(
  root: string,
  changes: FileChange[],
  sinceMs: number,
): Promise<FileChange[]> {
  if (!changes.some(({ path }) => posix.basename(path) === '.gitignore')) return [];
  const statsOf = statsBelow(root);
  const untouched = new Set<FileChange>();
  await forEachLimited(
    changes.filter(({ before, after }) => !before || !after),
    async (change) => {
      const stats = await statsOf(change.path);
      if (!stats || stats.isDirectory()) return;
      // Not the ctime, which a hard link into a scratch copy moves.
      if (Math.max(stats.mtimeMs, stats.birthtimeMs) < sinceMs) untouched.add(change);
    },
  );
  // Files that were moved keep their times.
  const moved = new Set(
    changes.flatMap((change) =>
      change.before && !change.after && !untouched.has(change) ? change.before.hash : [],
    ),
  );
  return changes.filter(
    (change) => untouched.has(change) && !(change.after && moved.has(change.after.hash)),
  );
}
