// A test that searches the source for the words of a fix fails on the old source, whether or not
// those words do anything.
import { posix } from 'node:path';
import { isTestPath } from '../project';
import { languageOf } from '../syntax';
import { findTextSearches, type TextSearch } from '../syntax/text-searches';
import { isInside } from '../util/paths';

interface LineRange {
  first: number;
  last: number;
}

type FileExists = (path: string) => Promise<boolean>;

/** `require.resolve` adds the ending itself. */
const IMPLIED_ENDINGS = ['.js', '.ts'];

/** The lines of a test file that search the text of a source file, or look for one that was `deleted`. */
export async function findSourceSearches(
  testFile: string,
  text: string,
  exists: FileExists,
  deleted: ReadonlySet<string>,
): Promise<LineRange[]> {
  const isDeleted: FileExists = (path) => Promise.resolve(deleted.has(path));
  const ranges: LineRange[] = [];
  for (const { file, first, last, isOfExistence } of await findTextSearches(testFile, text)) {
    // Any other file that a test looks for may be the output of the code.
    if (await mayBeSource(file, testFile, isOfExistence ? isDeleted : exists)) {
      ranges.push({ first, last });
    }
  }
  return ranges;
}

async function mayBeSource(
  file: TextSearch['file'],
  testFile: string,
  exists: FileExists,
): Promise<boolean> {
  if (file === 'module' || file === 'unknown') return true;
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
