import { Refusal } from '../domain/errors';
import type { FileChange, FilePatch } from '../domain/files';
import { unifiedPatch } from '../edits';
import type { Workspace } from '../workspace';

export async function patchesOf(
  workspace: Workspace,
  changes: readonly FileChange[],
): Promise<FilePatch[]> {
  const patches: FilePatch[] = [];
  for (const { path, before, after } of changes) {
    try {
      patches.push({
        path,
        patch: unifiedPatch(
          path,
          before && (await workspace.load(before.hash)),
          after && (await workspace.load(after.hash)),
        ),
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      patches.push({ path, patch: `${path} changed, and is too large to show.\n` });
    }
  }
  return patches;
}
