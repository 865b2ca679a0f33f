// The ignored files that may be somebody's work: the loose ones, and those of small folders.
import { entriesOf } from './disk/files';
import { childOf } from './disk/names';
import type { Area } from './scan/area';
import { FOLDER_MARKS, isAlwaysIgnored } from './scan/ignore-rules';

const MOST_FILES = 1000;
const MOST_FOLDERS = 50;
const MOST_ENTRIES_IN_FOLDER = 200;
const IGNORED_ENTRIES = ['--others', '--ignored', '--exclude-standard', '--directory'];

export interface IgnoredFile {
  path: string;
  isInIgnoredFolder: boolean;
}

/** Is given the path of a file, or that of a folder with a slash at its end. */
export type PathTest = (path: string) => boolean;

/** The loose ones come first. */
export async function ignoredFilesOf(
  root: string,
  area: Area,
  isDisposable: PathTest,
): Promise<IgnoredFile[]> {
  const entries = await ignoredEntriesOf(area);
  const files = new Map<string, IgnoredFile>();
  for (const path of entries.filter((entry) => !entry.endsWith('/'))) {
    files.set(path, { path, isInIgnoredFolder: false });
  }
  const folders = entries.filter(
    (entry) => entry.endsWith('/') && !isAlwaysIgnored(entry) && !isDisposable(entry),
  );
  for (const folder of folders.slice(0, MOST_FOLDERS)) {
    for (const path of await filesOfSmallFolder(root, folder.slice(0, -1))) {
      if (!files.has(path)) files.set(path, { path, isInIgnoredFolder: true });
    }
  }
  return [...files.values()].slice(0, MOST_FILES);
}

/** A folder's path ends in a slash. */
export async function ignoredEntriesOf({ git, base, ignored = [] }: Area): Promise<string[]> {
  if (!git) return ignored;
  const names = await git.repository.list(['ls-files', '-z', ...IGNORED_ENTRIES]);
  return names.map((name) => base + name);
}

/** None if the folder is large, a cache or a virtual environment. */
async function filesOfSmallFolder(root: string, top: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [top];
  // The loop also visits the folders that it adds.
  for (const folder of folders) {
    for (const { name, kind } of await entriesOf(root, folder)) {
      if (FOLDER_MARKS.includes(name)) return [];
      if (isAlwaysIgnored(name)) continue;
      const list = kind === 'folder' ? folders : files;
      list.push(childOf(folder, name));
    }
    if (files.length + folders.length > MOST_ENTRIES_IN_FOLDER) return [];
  }
  return files;
}
