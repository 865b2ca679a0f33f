// A check also stops complaining of a file that it no longer looks at.
import { posix } from 'node:path';
import type { ComparedChange } from '../../domain/evidence';
import type { SnapshotId } from '../../domain/files';
import type { MovedFile } from '../../domain/shortcuts';
import { findMoves } from '../../syntax/renaming';
import type { Workspace } from '../../workspace';
import { storeText } from '../texts';
import { type ChangedText, isCode } from './read-change';

/** No language takes this for code. */
const SPOILER = '\n) ] } proofloop (\n';

/** Code that went to another folder or got another ending. A new name alone hides it from no glob. */
export async function findMovedFiles(
  workspace: Workspace,
  snapshot: SnapshotId,
  files: (ChangedText & { change: ComparedChange })[],
): Promise<MovedFile[]> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const moved: MovedFile[] = [];
  for (const [from, to] of findMoves(files, { acrossEndings: true })) {
    const [old, present] = [posix.parse(from), posix.parse(to)];
    if (!isCode(from) || (old.dir === present.dir && old.ext === present.ext)) continue;
    const text = `${byPath.get(from)?.before ?? ''}${SPOILER}`;
    const version = await storeText(workspace, text, byPath.get(to)?.change.after ?? null);
    moved.push({ from, to, spoiled: await workspace.derive(snapshot, new Map([[to, version]])) });
  }
  return moved;
}
