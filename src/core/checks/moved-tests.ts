import type { TestReport, TestResult } from '../domain/tests';
import { isAdded, isDeleted, pathsOf } from './changes';
import type { ProofInputs } from './proof-inputs';
import { hasRun, without } from './reports';

/** The present suite, with the tests of each moved file under the path that the base knew. */
export function suiteAtOriginalPaths(inputs: ProofInputs): TestReport {
  const { report } = inputs.suite;
  const originalPaths = findMoves(inputs);
  if (originalPaths.size === 0) return report;
  const tests = report.tests.map((test) => ({
    ...test,
    file: originalPaths.get(test.file) ?? test.file,
  }));
  return { ...report, tests };
}

/** From new path to old. A deleted test file has moved if an added one runs all of its tests. */
function findMoves({ suite, baseline, comparison }: ProofInputs): Map<string, string> {
  const testFiles = comparison.changes.filter(({ role }) => role === 'test');
  const addedPaths = pathsOf(testFiles.filter(isAdded));
  const moves = new Map<string, string>();
  for (const oldPath of pathsOf(testFiles.filter(isDeleted))) {
    const oldTests = testsRunIn(baseline.report, oldPath);
    if (oldTests.length === 0) continue;
    const runsThemAll = (path: string): boolean =>
      without(oldTests, testsRunIn(suite.report, path), ({ name }) => name).length === 0;
    const newPath = addedPaths.find((path) => !moves.has(path) && runsThemAll(path));
    if (newPath !== undefined) moves.set(newPath, oldPath);
  }
  return moves;
}

function testsRunIn({ tests }: TestReport, path: string): TestResult[] {
  return tests.filter((test) => test.file === path && hasRun(test));
}
