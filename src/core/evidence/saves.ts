import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { Save } from '../domain/ports';
import type { Workspace } from '../workspace';

/** The parts of a file's change that lie before, between and after the user's saves of it. */
export async function withoutSaves(
  workspace: Workspace,
  change: FileChange,
  saves: Save[],
): Promise<FileChange[]> {
  const { path } = change;
  const like = change.before ?? change.after;
  const versionOf = async (bytes: Buffer | null): Promise<FileVersion | null> =>
    bytes && { mode: 'file', ...like, hash: await workspace.store(bytes) };

  let parts: FileChange[] = [];
  let start = change.before;
  for (const save of saves) {
    parts.push({ path, before: start, after: await versionOf(save.before) });
    start = await versionOf(save.after);
    // The snapshot that the change starts from holds this save already, or an equal one.
    if (sameVersion(start, change.before)) parts = [];
  }
  parts.push({ path, before: start, after: change.after });
  return parts.filter(({ before, after }) => !sameVersion(before, after));
}
