// A test file that another file imports is a helper too, and a change to it can reach other tests.
import { posix } from 'node:path';
import { languageOf } from '../syntax';
import { literalPattern } from '../util/patterns';
import { type Mention, mentionsOfEach } from './mentions';
import { oncePerSnapshot } from './per-snapshot';

const QUOTE = '["\'`]';
const PATH_AT_END = /[^\s"'`]*$/;
const RELATIVE_PATH = /^\.\.?\//;
const LONGEST_PATH = 500;

/** The JavaScript files among these that no other imports. Only their runners isolate files. */
export const findStandaloneTests = oncePerSnapshot(async (workspace, paths) => {
  // An index is imported by the name of its folder.
  const files = paths.filter((path) => isJavaScript(path) && posix.parse(path).name !== 'index');
  const mentions = await mentionsOfEach(workspace, files.map(endOfImport));
  return files.filter((file, at) => mentions[at]?.every((other) => !mayImport(other, file)));
});

/** A pattern for the file's name in quotes, with any ending or none. */
function endOfImport(file: string): string {
  const name = literalPattern(posix.parse(file).name);
  return `(/|${QUOTE})${name}(\\.[cm]?[jt]sx?)?${QUOTE}`;
}

export function mayImport({ path, text }: Mention, file: string): boolean {
  if (path === file || !isJavaScript(path)) return false;
  return [...text.matchAll(new RegExp(endOfImport(file), 'g'))].some((match) => {
    // A bare word is a title or a package, unless it is spelled like a file.
    if (match[1] !== '/') return match[0].includes('.');
    const before = text.slice(Math.max(0, match.index - LONGEST_PATH), match.index + 1);
    const folder = PATH_AT_END.exec(before)?.[0] ?? '';
    // An alias or a computed path may lead anywhere.
    if (!RELATIVE_PATH.test(folder) || folder.includes('$')) return true;
    return posix.join(posix.dirname(path), folder, posix.basename(file)) === file;
  });
}

function isJavaScript(path: string): boolean {
  return languageOf(path) === 'javascript';
}
