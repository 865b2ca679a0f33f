import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isFile, isTestPath } from '../project';
import { isInside } from '../util/paths';
import { relativePath } from './failures';
import type { TestRequest } from './runner';

const SKIPPED_FOLDER = /^(\..*|node_modules|target|venv|vendor|__pycache__)$/;
const LINE_BREAK_OR_NUL = /[\0\r\n]/g;
const WHITESPACE = /\s/;
const MOST_FOLDERS = 5000;
const LONGEST_FILTER = 500;

/** A filter that is part of a test file's path selects files. Any other is part of a name. */
export async function resolveFilter(
  request: TestRequest,
): Promise<Pick<TestRequest, 'only' | 'filter'>> {
  const { root, only } = request;
  const filter = request.filter?.replace(LINE_BREAK_OR_NUL, ' ').trim().slice(0, LONGEST_FILTER);
  if (!filter || only) return { only, filter: undefined };
  const files = await filesMatching(root, filter);
  if (files.length === 0) return { only: undefined, filter };
  return { only: { files }, filter: undefined };
}

async function filesMatching(root: string, filter: string): Promise<string[]> {
  const path = relativePath(root, filter);
  if (isInside(path) && (await isFile(root, path))) return [path];
  if (path === '' || WHITESPACE.test(filter)) return [];
  const files = await testFiles(root);
  return files.filter((file) => file.includes(path));
}

async function testFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (entry.isFile() && isTestPath(path)) files.push(path);
      const isSearched = entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name);
      if (isSearched && folders.length < MOST_FOLDERS) folders.push(path);
    }
  }
  return files;
}
