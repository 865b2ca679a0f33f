import { Refusal } from '../domain/errors';
import type { FileChange, FilePatch } from '../domain/files';
import { unifiedPatch } from '../edits';
import type { Workspace } from '../workspace';

export async function patchesOf(
  workspace: Workspace,
  changes: readonly FileChange[],
  encodingOf?: (path: string) => string | undefined,
): Promise<FilePatch[]> {
  const patches: FilePatch[] = [];
  for (const change of changes) {
    const { path } = change;
    patches.push({ path, patch: await patchOf(workspace, change, encodingOf?.(path)) });
  }
  return patches;
}

async function patchOf(
  workspace: Workspace,
  { path, before, after }: FileChange,
  encoding: string | undefined,
): Promise<string> {
  try {
    const oldBytes = before && (await workspace.load(before.hash));
    const newBytes = after && (await workspace.load(after.hash));
    return unifiedPatch(path, oldBytes, newBytes, encoding);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `${path} changed, and is too large to show.\n`;
  }
}
