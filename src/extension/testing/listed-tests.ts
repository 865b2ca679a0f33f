import { type Check, isMet, PROOF_CHECK } from '../../core/domain/checks';
import type { TestResult } from '../../core/domain/tests';

/** Of each sort. The project's own list of tests is the place for more. */
const MOST_LISTED = 200;

/**
 * The tests that fail on the present files, and then those that prove the change. A second
 * opinion's are in no file of the project, and are left out. Undefined while that is not known.
 */
export function listedTests(checks: readonly Check[]): TestResult[] | undefined {
  const suite = checks.find(({ id }) => id === 'tests-pass');
  if (suite?.status === 'stale') return undefined;
  const proof = checks.find((check) => check.id === PROOF_CHECK && isMet(check));
  const having = (wanted: TestResult['status'], check: Check | undefined): TestResult[] =>
    (check?.tests ?? []).filter(({ status }) => status === wanted).slice(0, MOST_LISTED);
  return [...having('failed', suite), ...having('passed', proof)];
}

/** Where the test is declared, or else where it failed in its own file. */
export function lineOf({ file, line, failure }: TestResult): number | undefined {
  if (line !== undefined) return line;
  return failure?.location?.file === file ? failure.location.line : undefined;
}
