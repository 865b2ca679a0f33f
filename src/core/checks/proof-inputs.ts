import type { Check } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestReport, TestResult } from '../domain/tests';
import { listedNames } from '../util/wording';
import { unavailable } from './findings';
import { describeMissingInputs } from './missing-inputs';
import { firstLine, namesOf, quotedError, whyUnusable } from './report-wording';
import { failuresOf } from './reports';
import { awaiting, baselineOf, comparisonOf, requestFor, suiteOf } from './requests';
import { AFTER_TESTS_PASS, NO_TEST_COMMAND, type Outcome, sentences, STALE } from './rule';
import { testsPass } from './tests-pass';

/** What every check that compares the tests before and after the change starts from. */
export interface ProofInputs {
  suite: Evidence;
  baseline: Evidence;
  comparison: Comparison;
  /** Until the suite is acceptable, more runs are a waste. */
  suiteIsAcceptable: boolean;
}

/** The inputs, or the outcome of a check that cannot have them. */
export function proofInputsFor(
  state: RunState,
  checkId: string,
  earlier: readonly Check[],
): ProofInputs | Outcome {
  if (!state.options.testCommand) return NO_TEST_COMMAND;
  const suiteCheck = earlier.find(({ id }) => id === testsPass.id);
  if (!suiteCheck) throw new Error(`${checkId} must come after ${testsPass.id} in a checklist.`);

  const suite = suiteOf(state);
  const comparison = comparisonOf(state);
  if (!suite || !comparison) return suiteCheck.status === 'stale' ? STALE : AFTER_TESTS_PASS;

  const { ending, exitCode, runners } = suite.report;
  if (ending === 'setup-fault') {
    return { status: 'unavailable', detail: 'The tests cannot run here.' };
  }
  if (ending !== 'exited') return AFTER_TESTS_PASS;
  if (runners.length === 0) {
    // It may have failed before its runner could start.
    if (exitCode !== 0) return AFTER_TESTS_PASS;
    return unavailable(state, checkId, {
      detail:
        'The test command gives no results by name. If it can write JUnit XML, name that report.',
    });
  }

  const baseline = baselineOf(state);
  if (!baseline) return awaiting(state, requestFor(state, 'baseline', state.base));
  const suiteIsAcceptable = isAcceptable(suiteCheck);
  return { suite, baseline: atNewPaths(baseline, comparison), comparison, suiteIsAcceptable };
}

/** As `proofInputsFor`, for a check that has nothing to say while the tests fail. */
export function inputsOnceTestsPass(
  state: RunState,
  checkId: string,
  earlier: readonly Check[],
): ProofInputs | Outcome {
  const inputs = proofInputsFor(state, checkId, earlier);
  return 'status' in inputs || inputs.suiteIsAcceptable ? inputs : AFTER_TESTS_PASS;
}

/** Of `tests-pass`: the tests pass, or the user could waive what fails. */
export function isAcceptable({ status, findings }: Check): boolean {
  return status === 'pass' || findings !== undefined;
}

/** The original tests of a refactoring run where their files have moved to. */
function atNewPaths(baseline: Evidence, { renaming }: Comparison): Evidence {
  if (!renaming || renaming.moves.length === 0) return baseline;
  const newPaths = new Map(renaming.moves.map(({ from, to }) => [from, to]));
  const { report } = baseline;
  const tests = report.tests.map((test) => ({
    ...test,
    file: newPaths.get(test.file) ?? test.file,
  }));
  return { ...baseline, report: { ...report, tests } };
}

/** For tests that pass in the workspace, and not in the control: a copy of the same files. */
export function copyCannotRun(
  state: RunState,
  checkId: string,
  { tests, control }: { tests: TestResult[]; control: Evidence },
): Outcome {
  const cause = whyControlFailed(control.report);
  const detail = sentences(
    `Set-up fault: a scratch copy cannot run ${namesOf(tests, 3)}, which the workspace passes (${cause}).`,
    describeMissingInputs(control.report) ?? describeUsualCauses(control.report),
  );
  return unavailable(state, checkId, { detail, tests, evidence: [control] });
}

function describeUsualCauses({ notCarried = [] }: TestReport): string {
  return sentences(
    notCarried.length > 0 ? `It lacks the ignored ${listedNames(notCarried)}.` : undefined,
    'If the tests need a build, name a build command.',
    'If they need ignored files, name them with `--carry`, or in the setting `proofloop.carry`.',
    "That goes for a folder beside the project too: `--carry '../NAME/**'`.",
  );
}

function whyControlFailed(report: TestReport): string {
  const unusable = whyUnusable(report);
  if (unusable) return unusable;
  const [first] = failuresOf(report);
  if (first) return firstLine(first.failure);
  return quotedError(report) ?? report.gap ?? 'not run';
}
