import { readdir } from 'node:fs/promises';
import { descend } from '../../util/concurrency';
import { ifReachable, statsOf } from './files';
import { onDisk } from './names';
import { isGitFolderName } from './platform';

/** Ignored or not, sorted. No link is listed or followed, since it could lead anywhere. */
export async function regularFilesAt(root: string, path: string): Promise<string[]> {
  if ((await statsOf(onDisk(root, path)))?.isFile()) return [path];
  const files: string[] = [];
  await descend([path], async (folder) => {
    const entries = await ifReachable(readdir(onDisk(root, folder), { withFileTypes: true }));
    const folders: string[] = [];
    for (const entry of entries ?? []) {
      if (isGitFolderName(entry.name)) continue;
      if (entry.isFile()) files.push(`${folder}/${entry.name}`);
      if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
    }
    return folders;
  });
  return files.sort();
}
