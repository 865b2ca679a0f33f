import { Refusal } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import { mergeBytes } from '../edits';
import { netSteps } from '../state';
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
