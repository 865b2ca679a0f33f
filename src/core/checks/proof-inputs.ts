import type { Check } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestResult } from '../domain/tests';
import { listedNames } from '../util/wording';
import { unavailable } from './findings';
import { breakdownOf, failuresOf, firstLine, namesOf } from './reports';
import { awaiting, baselineOf, type Outcome, requestFor, STALE, suiteOf } from './requests';
import { NO_TESTS } from './tests-pass';

/** What `fix-proven` and `tests-intact` both start from. */
export interface ProofInputs {
  suite: Evidence;
  baseline: Evidence;
  comparison: Comparison;
}

export const AFTER_TESTS_PASS: Outcome = {
  status: 'pending',
  detail: 'Judged once the tests pass.',
};

export function groundworkFor(
  state: RunState,
  check: string,
  testsPass: Check,
): ProofInputs | Outcome {
  if (!state.options.testCommand) return NO_TESTS;
  const suite = suiteOf(state);
  const comparison = state.comparisons.get(state.snapshot);
  if (!suite || !comparison) return testsPass.status === 'stale' ? STALE : AFTER_TESTS_PASS;
  if (suite.report.ending === 'setup-fault')
    return { status: 'unavailable', detail: 'The tests cannot run here.' };
  if (suite.report.ending !== 'exited') return AFTER_TESTS_PASS;
  if (suite.report.runners.length === 0) {
    // It may have failed before its runner could start.
    if (suite.report.exitCode !== 0) return AFTER_TESTS_PASS;
    return unavailable(
      state,
      check,
      'The test command gives no results by name. If it can write JUnit XML, name that report.',
    );
  }
  const baseline = baselineOf(state);
  return baseline
    ? { suite, baseline, comparison }
    : awaiting(state, requestFor(state, 'baseline', state.base));
}

/** More runs are worth their time only if the tests pass, or the user could waive what fails. */
export function isWorthPursuing({ status, findings }: Check): boolean {
  return status === 'pass' || findings !== undefined;
}

/** For tests that pass in the workspace and not in a copy of it. */
export function copyCannotRun(
  state: RunState,
  check: string,
  tests: TestResult[],
  control: Evidence,
): Outcome {
  const [failure] = failuresOf(control.report);
  const cause =
    breakdownOf(control.report) ??
    (failure ? firstLine(failure.failure) : (control.report.gap ?? 'not run'));
  const lacks = control.report.notCarried?.length
    ? `It lacks the ignored ${listedNames(control.report.notCarried)}. `
    : '';
  const detail =
    `A scratch copy cannot run ${namesOf(tests, 3)}, which the workspace passes (${cause}). ${lacks}` +
    'If the tests need a build, make it part of the test command. If they need ignored files, name them to be carried over.';
  return unavailable(state, check, detail, { tests, evidence: [control] });
}
