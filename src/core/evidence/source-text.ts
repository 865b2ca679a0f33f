// A test that searches the source for the words of a fix fails on the old source, whether or not
// those words do anything.
import { posix } from 'node:path';
import type { FileChange } from '../domain/files';
import { isTestPath } from '../project';
import { languageOf } from '../syntax';
import { outlineStatements } from '../syntax/statements';
import { findTextSearches, type TextSearch } from '../syntax/text-searches';
import { isInside } from '../util/paths';
import type { Workspace } from '../workspace';
import { textOf } from './texts';

interface LineRange {
  first: number;
  last: number;
}

type FileExists = (path: string) => Promise<boolean>;

export interface SourceView {
  exists: FileExists;
  deleted: ReadonlySet<string>;
  /** Whether a changed file defines a function of this name. */
  isFunction: (name: string) => Promise<boolean>;
}

/** `require.resolve` adds the ending itself. */
const IMPLIED_ENDINGS = ['.js', '.ts'];

/** The lines of a test file that search the text of a source file, or look for one that was deleted. */
export async function findSourceSearches(
  testFile: string,
  text: string,
  source: SourceView,
): Promise<LineRange[]> {
  const isDeleted: FileExists = (path) => Promise.resolve(source.deleted.has(path));
  const ranges: LineRange[] = [];
  for (const { file, first, last, isOfExistence } of await findTextSearches(testFile, text)) {
    // Any other file that a test looks for may be the output of the code.
    const view = isOfExistence ? { ...source, exists: isDeleted } : source;
    if (await mayBeSource(file, testFile, view)) ranges.push({ first, last });
  }
  return ranges;
}

export async function definesFunction(
  workspace: Workspace,
  changes: FileChange[],
  name: string,
): Promise<boolean> {
  const source = changes.filter(({ path }) => languageOf(path) && !isTestPath(path));
  for (const { path, after } of source) {
    const outline = await outlineStatements(path, (await textOf(workspace, after)) ?? '');
    if (outline?.parts.some((part) => part.name?.split('.').at(-1) === name)) return true;
  }
  return false;
}

async function mayBeSource(
  file: TextSearch['file'],
  testFile: string,
  { exists, isFunction }: SourceView,
): Promise<boolean> {
  if (file === 'module' || file === 'unknown') return true;
  if ('imported' in file) return isFunction(file.imported);
  for (const path of possiblePaths(file.path, testFile)) {
    const isCode = languageOf(path) !== undefined;
    if (isCode && !isTestPath(path) && (await exists(path))) return true;
  }
  return false;
}

/** What a path may mean, from the test's folder or any above it. */
function possiblePaths(spelled: string, testFile: string): string[] {
  const folders = testFile.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'));
  const endings = posix.extname(spelled) === '' ? IMPLIED_ENDINGS : [''];
  return folders
    .flatMap((folder) => endings.map((ending) => posix.join(folder || '.', spelled + ending)))
    .filter(isInside);
}
