import type { Comparison } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import { hasRun, without } from './reports';

/** The present suite, with a test file that was moved under its old path. A new file counts as one if it runs all of the old one's tests. */
export function atOriginalPaths(
  suite: TestReport,
  baseline: TestReport,
  { changes }: Comparison,
): TestReport {
  const ranIn = ({ tests }: TestReport, path: string): string[] =>
    tests.filter((test) => test.file === path && hasRun(test)).map(({ name }) => name);
  const testFiles = changes.filter(({ role }) => role === 'test');
  const added = testFiles.filter(({ before }) => before === null);
  const oldPaths = new Map<string, string>();
  for (const { path } of testFiles.filter(({ after }) => after === null)) {
    const names = ranIn(baseline, path);
    const moved = added.find(
      (file) =>
        names.length > 0 &&
        !oldPaths.has(file.path) &&
        without(names, ranIn(suite, file.path), (name) => name).length === 0,
    );
    if (moved) oldPaths.set(moved.path, path);
  }
  return oldPaths.size === 0
    ? suite
    : {
        ...suite,
        tests: suite.tests.map((test) => ({ ...test, file: oldPaths.get(test.file) ?? test.file })),
      };
}
