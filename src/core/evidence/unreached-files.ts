import { posix } from 'node:path';
import { type TestReport, UNKNOWN_FILE } from '../domain/tests';
import { roleByName } from '../project';
import { languageOf } from '../syntax';

/** Other files in a test folder may well be helpers. */
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$|^test[_-]|Tests?\.\w+$/;
const NAMED_AS_HELPER = /^test[_-](utils?|helpers?|support|common|setup)\.\w+$/;
const MOST_FILES = 1000;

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

function languageOrEnding(path: string): string {
  return languageOf(path) ?? posix.extname(path);
}
