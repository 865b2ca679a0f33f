// Questions about the report of one run.
import {
  testKey,
  type TestRef,
  type TestReport,
  type TestResult,
  type TestSelection,
  UNKNOWN_FILE,
} from '../domain/tests';
import { subtract } from '../util/lists';

export const hasPassed = ({ status }: TestResult): boolean => status === 'passed';
export const hasFailed = ({ status }: TestResult): boolean => status === 'failed';
export const hasRun = (test: TestResult): boolean => hasPassed(test) || hasFailed(test);

const SLOW_RUN_MS = 5000;
/** The names go onto a command line. */
export const MOST_TESTS_BY_NAME = 50;

export function keysOf(tests: readonly TestRef[]): Set<string> {
  return new Set(tests.map(testKey));
}

export function filesOf(tests: readonly { file: string }[]): Set<string> {
  return new Set(tests.map(({ file }) => file));
}

/** Keys under which some test passed and none failed. */
export function passingKeys({ tests }: TestReport): Set<string> {
  const passing = keysOf(tests.filter(hasPassed));
  for (const test of tests.filter(hasFailed)) passing.delete(testKey(test));
  return passing;
}

/** The failures outside any test, as if each were a test. */
export function errorsAsTests({ errors }: TestReport): TestResult[] {
  return errors.map(({ file, failure }) => ({
    file,
    name: `${file || 'the suite'} (outside any test)`,
    status: 'failed',
    failure,
  }));
}

export function failuresOf(report: TestReport): TestResult[] {
  return [...report.tests.filter(hasFailed), ...errorsAsTests(report)];
}

/** Those marked todo too. */
export function skippedIn({ tests }: TestReport): TestResult[] {
  return tests.filter((test) => !hasRun(test));
}

/** It ran to its end, and nothing failed. */
export function isGreen(report: TestReport): boolean {
  const { ending, exitCode, gap } = report;
  const endedWell = ending === 'exited' && exitCode === 0 && gap === undefined;
  return endedWell && failuresOf(report).length === 0;
}

/** Equal for the same test failing in the same way. */
export function failureKey(test: TestResult): string {
  return `${testKey(test)}\0${test.failure?.signature ?? ''}`;
}

/** One test for each key. */
export function distinct<Test extends TestRef>(tests: readonly Test[]): Test[] {
  const byKey = new Map(tests.map((test) => [testKey(test), test]));
  return [...byKey.values()];
}

/** Subtracts one list from another. Names can repeat, so each of `others` cancels one test only. */
export function without(
  tests: readonly TestResult[],
  others: readonly TestResult[],
  keyOf: (test: TestResult) => string = testKey,
): TestResult[] {
  return subtract(tests, others, keyOf);
}

/** The files of these tests. Undefined, for the whole suite, unless every file is known. */
export function selectionOf(tests: readonly { file: string }[]): TestSelection | undefined {
  const files = filesOf(tests);
  if (files.size === 0 || files.has(UNKNOWN_FILE)) return undefined;
  return { files: [...files].sort() };
}

/** Just these tests, where their files are known. */
export function selectionByName(tests: readonly TestRef[]): TestSelection | undefined {
  const selection = selectionOf(tests);
  const names = new Set(tests.map(({ name }) => name));
  return selection && { ...selection, names: [...names].sort() };
}

/** Whether running only a few of its tests saves more than a second attempt would cost. */
export function isSlow({ durationMs }: TestReport): boolean {
  return durationMs >= SLOW_RUN_MS;
}

/** Whether these tests of a suite are worth a run of their own, by name. */
export function isWorthNaming(tests: readonly TestRef[], suite: TestReport): boolean {
  return isSlow(suite) && tests.length <= MOST_TESTS_BY_NAME;
}
