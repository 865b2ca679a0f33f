import type { SnapshotId } from '../domain/files';
import { findBuildCommand, isBuildFile, mentionsBuild, ownBuildOf } from '../project';
import type { Workspace } from '../workspace';

interface BuildSearch {
  testCommand: string;
  /** Where the base is not the present files. */
  base: SnapshotId | undefined;
  signal: AbortSignal;
}

/** That of the base counts too: the change may have deleted it, and left its output behind. */
export async function findProjectBuild(
  workspace: Workspace,
  { testCommand, base, signal }: BuildSearch,
): Promise<string | undefined> {
  const present = await findBuildCommand(workspace.root, testCommand);
  if (present !== undefined || base === undefined) return present;
  try {
    if (!(await mayHaveChangedBuild(workspace, base))) return undefined;
    const options = { carry: [], signal };
    return await workspace.withScratch(base, options, ({ root }) => ownBuildOf(root));
  } catch {
    // The baseline meets the same fault, and reports it.
    return undefined;
  }
}

async function mayHaveChangedBuild(workspace: Workspace, base: SnapshotId): Promise<boolean> {
  for (const { path, before } of await workspace.diff(base, await workspace.snapshot())) {
    if (!before || !isBuildFile(path)) continue;
    if (mentionsBuild((await workspace.load(before.hash)).toString())) return true;
  }
  return false;
}
