import type { ComparedChange } from '../domain/evidence';
import type { InstallMismatch } from '../domain/nature';
import { findMismatches, isLockfile } from '../project';
import type { Workspace } from '../workspace';
import { textOf } from './texts';

/** Undefined beside changed code, where no check reads them. */
export async function findInstallMismatches(
  workspace: Workspace,
  changes: ComparedChange[],
): Promise<InstallMismatch[] | undefined> {
  const lists = changes.filter(({ nature }) => nature === 'dependencies');
  if (lists.length === 0 || changes.some(({ nature }) => nature === undefined)) return undefined;

  const hasChangedLockfile = lists.some(({ path }) => isLockfile(path));
  const mismatches: InstallMismatch[] = [];
  for (const { path, ...versions } of lists) {
    const before = await textOf(workspace, versions.before);
    const after = await textOf(workspace, versions.after);
    if (before === undefined || after === undefined) mismatches.push({ file: path });
    else {
      const list = { path, before: before ?? '', after: after ?? '', hasChangedLockfile };
      mismatches.push(...(await findMismatches(workspace.root, list)));
    }
  }
  return mismatches;
}
