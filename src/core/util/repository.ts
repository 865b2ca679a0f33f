import { lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** The nearest folder with a `.git`, from the root upwards. With none, the root itself. */
export async function repositoryTop(root: string): Promise<string> {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    const gitEntry = await lstat(join(folder, '.git')).catch(() => undefined);
    if (gitEntry) return folder;
  }
  return root;
}
