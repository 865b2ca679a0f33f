import { posix } from 'node:path';
import { type TestReport, UNKNOWN_FILE } from '../domain/tests';
import { roleByName } from '../project';
import { languageOf, parseSource } from '../syntax';
import { outlineTests } from '../syntax/test-outline';

/** Other files in a test folder may well be helpers. */
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$|^test[_-]|Tests?\.\w+$/;
const NAMED_AS_HELPER = /^test[_-](utils?|helpers?|support|common|setup)\.\w+$/;
const MOST_FILES = 1000;
const MOST_FILES_PARSED = 100;
/** Go runs an example only if it has this comment. */
const EXPECTED_OUTPUT = /^\/[/*]\s*(unordered )?output:/i;

/** The test files in which a run of the whole suite reported nothing, in the languages that it ran. */
export function unreachedFiles(report: TestReport, paths: string[]): string[] {
  const reached = new Set([...report.tests, ...report.errors].map(({ file }) => file));
  if (report.gap !== undefined || reached.has(UNKNOWN_FILE)) return [];
  const languages = new Set([...reached].map(languageOrEnding));
  return paths
    .filter((path) => !reached.has(path) && NAMED_AS_TEST.test(posix.basename(path)))
    .filter((path) => !NAMED_AS_HELPER.test(posix.basename(path)))
    .filter((path) => languages.has(languageOrEnding(path)) && roleByName(path) === 'test')
    .slice(0, MOST_FILES);
}

/** Go gives helpers the same ending as tests, so only its source tells them apart. */
export async function withoutGoHelpers(
  paths: string[],
  textOf: (path: string) => Promise<string | undefined>,
): Promise<string[]> {
  const helpers = new Set<string>();
  const goFiles = paths.filter((path) => languageOf(path) === 'go');
  for (const path of goFiles.slice(0, MOST_FILES_PARSED)) {
    const text = await textOf(path);
    if (text !== undefined && (await hasNothingToRun(path, text))) helpers.add(path);
  }
  return paths.filter((path) => !helpers.has(path));
}

async function hasNothingToRun(path: string, text: string): Promise<boolean> {
  const source = await parseSource(path, text);
  if (source.status !== 'parsed' || source.errors.length > 0) return false;
  if (outlineTests(source).length > 0) return false;
  return !source.root.descendants('comment').some((comment) => EXPECTED_OUTPUT.test(comment.text));
}

function languageOrEnding(path: string): string {
  return languageOf(path) ?? posix.extname(path);
}
