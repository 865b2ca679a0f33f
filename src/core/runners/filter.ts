import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { relativePath } from './failures';
import { isInside } from '../util/paths';
import { isFile } from '../project/project-files';
import { isTestPath } from '../project/roles';
import type { TestRequest } from './runner';

const SKIPPED_FOLDER = /^(\..*|node_modules|target|venv|vendor|__pycache__)$/;
const MOST_FOLDERS = 5000;
const LONGEST_FILTER = 500;

/** Free text that names a file, a folder or part of a test file's path selects those files. Any other text is part of a test's name. */
export async function resolveFilter({
  root,
  only,
  filter: given,
}: TestRequest): Promise<Pick<TestRequest, 'only' | 'filter'>> {
  const filter = given
    ?.replace(/[\0\r\n]/g, ' ')
    .trim()
    .slice(0, LONGEST_FILTER);
  if (!filter || only) return { only, filter: undefined };
  const path = relativePath(root, filter);
  if (isInside(path) && (await isFile(root, path)))
    return { only: { files: [path] }, filter: undefined };
  const files = /\s/.test(filter)
    ? []
    : (await testFiles(root)).filter((file) => file.includes(path) && path !== '');
  return files.length > 0 ? { only: { files }, filter: undefined } : { only: undefined, filter };
}

async function testFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(
      () => [],
    )) {
      const path = posix.join(folder, entry.name);
      if (entry.isFile() && isTestPath(path)) files.push(path);
      else if (
        entry.isDirectory() &&
        !SKIPPED_FOLDER.test(entry.name) &&
        folders.length < MOST_FOLDERS
      )
        folders.push(path);
    }
  }
  return files;
}
