import {
  type TestFailure,
  testKey,
  type TestRef,
  type TestReport,
  type TestResult,
} from '../domain/tests';
import { headAndTail, listedNames, quoted, shortened } from '../util/wording';

export const hasPassed = ({ status }: TestResult): boolean => status === 'passed';
export const hasFailed = ({ status }: TestResult): boolean => status === 'failed';
export const hasRun = (test: TestResult): boolean => hasPassed(test) || hasFailed(test);

/** Names repeat, so tests are compared by how often each key occurs. */
export function countBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

/** The items that are left once each of `others` has taken one with its key. */
export function without<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const counts = countBy(others, keyOf);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

/** Keys under which some test passed and none failed. */
export function passingKeys({ tests }: TestReport): Set<string> {
  const failing = new Set(tests.filter(hasFailed).map(testKey));
  return new Set(
    tests
      .filter(hasPassed)
      .map(testKey)
      .filter((key) => !failing.has(key)),
  );
}

export function distinct<Test extends TestRef>(tests: readonly Test[]): Test[] {
  return [...new Map(tests.map((test) => [testKey(test), test])).values()];
}

export function namesOf(tests: readonly TestRef[], limit?: number): string {
  return listedNames(
    tests.map(({ name }) => name),
    limit,
  );
}

/** The files of these tests, or undefined (the whole suite) where the runner does not tell one. */
export function selectionOf(tests: readonly { file: string }[]): { files: string[] } | undefined {
  const files = [...new Set(tests.map(({ file }) => file))].sort();
  return files.length === 0 || files.includes('') ? undefined : { files };
}

/** Failed tests, and failures outside any test as if each were one. */
export function failuresOf({ tests, errors }: TestReport): TestResult[] {
  const outside = errors.map(({ file, failure }): TestResult => ({
    file,
    name: `${file || 'the suite'} (outside any test)`,
    status: 'failed',
    failure,
  }));
  return [...tests.filter(hasFailed), ...outside];
}

export function firstLine(failure: TestFailure | undefined): string {
  return shortened(failure?.message.trim().split('\n')[0] ?? 'no message', 200);
}

/** For the model: each failure with its place and message, or the output where there is none to show. */
export function describeFailures(
  report: TestReport,
  failures: readonly TestResult[] = failuresOf(report),
): string {
  const shown = failures.slice(0, 8).map(({ name, file, failure }) => {
    const place = failure?.location ? `${failure.location.file}:${failure.location.line}` : file;
    return `FAILED ${quoted(name)}${place ? ` (${place})` : ''}\n${headAndTail(failure?.message ?? '', failures.length > 3 ? 500 : 1500)}`;
  });
  if (failures.length > shown.length) shown.push(`${failures.length - shown.length} more failed.`);
  if (failures.length === 0 || report.gap !== undefined)
    shown.push(`Output:\n${headAndTail(report.output.trim(), 3000) || '(none)'}`);
  return shown.join('\n\n');
}

/** Why a run in a scratch copy tells nothing, if so. */
export function breakdownOf(report: TestReport): string | undefined {
  if (report.ending === 'timeout') return 'it timed out';
  if (report.ending === 'exited') return undefined;
  return `set-up fault: ${report.gap?.replace(/\.$/, '') ?? 'it did not run'}`;
}
