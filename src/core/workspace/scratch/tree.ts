import { join } from 'node:path';
import { descend } from '../../util/concurrency';
import { entriesOf, statsOf, type FolderEntry } from '../disk/files';
import { childOf } from '../disk/names';

export const MIB = 1024 * 1024;

export interface TreeSize {
  files: number;
  bytes: number;
}

export const ANY_SIZE: TreeSize = { files: Infinity, bytes: Infinity };

export interface TreeFile {
  /** Within the tree. */
  path: string;
  kind: FolderEntry['kind'];
  size: number;
}

/** Undefined as soon as the tree proves larger than `most`. */
export async function filesOfTree(
  source: string,
  most: TreeSize,
  isSkipped: (name: string) => boolean = () => false,
): Promise<TreeFile[] | undefined> {
  const files: TreeFile[] = [];
  let count = 0;
  let bytes = 0;
  const fits = (): boolean => count <= most.files && bytes <= most.bytes;
  await descend([''], async (folder) => {
    const entries = fits()
      ? (await entriesOf(source, folder)).filter(({ name }) => !isSkipped(name))
      : [];
    count += entries.length;
    for (const { name, kind } of entries) {
      if (kind === 'folder' || !fits()) continue;
      const size = (await statsOf(join(source, folder, name)))?.size ?? 0;
      bytes += size;
      files.push({ path: childOf(folder, name), kind, size });
    }
    return entries.filter(({ kind }) => kind === 'folder').map(({ name }) => childOf(folder, name));
  });
  return fits() ? files : undefined;
}
