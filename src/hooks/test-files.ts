// A quick look at a test file from inside a test process, which must not wait for a parser.
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const INDEX_FILE = /(^|[\\/])(index|all|run|main)\.[cm]?[jt]s$/;
const LISTS_FILES = /\b(readdirSync|glob(\.s|S)ync)\(/;
const DECLARES_TESTS =
  /(?<![.\w])(describe|context|suite|it|specify|test|tape)(\.\w+)?\s*\(\s*['"`\w]|\b(t|tap)\.test\(/;
/** Up to the first sign that a compiler may spell in another way. */
const START_OF_TITLE = /(?<![.\w])(?:describe|suite|it|test)\(\s*['"`]([\w ]+)/g;
const SETS_UP_OTHERS =
  /^((before|after)(Each|All)?\(|global(This)?\.\w+\s*=|chai\.(use|should)\()/m;
const QUOTED_RELATIVE_PATH = /['"](\.\.?\/[^'"\n]*)['"]/g;

export function realPath(file: string): string {
  const path = file.startsWith('file:') ? fileURLToPath(file) : resolve(file);
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

export function declaresTests(file: string): boolean {
  return DECLARES_TESTS.test(textOf(file));
}

/** A compiler keeps the titles of tests, so a file with any other was written by hand. */
export function mayBeCompiledFrom(file: string, source: string): boolean {
  const sourceText = textOf(source);
  const titles = Array.from(textOf(file).matchAll(START_OF_TITLE), ([, title = '']) => title);
  return titles.every((title) => sourceText.includes(title));
}

/** It has no tests of its own, and loads the files that have. */
export function gathersFiles(file: string): boolean {
  const text = textOf(file);
  if (DECLARES_TESTS.test(text)) return false;
  return INDEX_FILE.test(file) || LISTS_FILES.test(text);
}

/** Other files in the same process may depend on its having been loaded. */
export function maySetUpOthers(file: string): boolean {
  const text = textOf(file);
  return !DECLARES_TESTS.test(text) || SETS_UP_OTHERS.test(text);
}

export function relativePathsIn(file: string): string[] {
  return Array.from(textOf(file).matchAll(QUOTED_RELATIVE_PATH), ([, path = '']) => path);
}
