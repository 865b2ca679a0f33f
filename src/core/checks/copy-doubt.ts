// A test that did not pass at the base may be one that no scratch copy can run. Then the base says
// nothing about it, and weakening it would go unseen. The control tells the two cases apart.
import type { RunState } from '../domain/state';
import {
  testKey,
  type TestReport,
  type TestResult,
  type TestSelection,
  UNKNOWN_FILE,
} from '../domain/tests';
import { copyCannotRun, type ProofInputs } from './proof-inputs';
import {
  failuresOf,
  filesOf,
  hasPassed,
  hasRun,
  isWorthNaming,
  keysOf,
  passingKeys,
  selectionByName,
  selectionOf,
  skippedIn,
  without,
} from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';

interface DoubtOptions {
  checkId: string;
  /** Whether a test that the base skipped may have been skipped only for being in a copy. */
  doubtSkips: boolean;
}

/** Undefined once a copy is known to run the tests as the workspace does. */
export function judgeDoubtAboutCopy(
  state: RunState,
  inputs: ProofInputs,
  { checkId, doubtSkips }: DoubtOptions,
): Outcome | undefined {
  const doubtful = doubtfulTests(inputs, doubtSkips);
  return tryInCopy(state, inputs, { checkId, doubtful, mustPass: 'all' });
}

interface Trial {
  checkId: string;
  /** Tests that pass in the workspace. */
  doubtful: TestResult[];
  mustPass: 'all' | 'some';
}

/** Undefined once the control has passed these tests. */
export function tryInCopy(
  state: RunState,
  inputs: ProofInputs,
  { checkId, doubtful, mustPass }: Trial,
): Outcome | undefined {
  if (doubtful.length === 0) return undefined;

  let outcome: Outcome | undefined;
  for (const only of widerAndWider(doubtful, inputs.suite.report)) {
    const request = requestFor(state, 'control', inputs.comparison.snapshot, only);
    const control = evidenceFor(state, request);
    if (!control) return awaiting(state, request);
    const tests = notPassingIn(control.report, doubtful);
    const mayFail = mustPass === 'all' ? 0 : doubtful.length - 1;
    if (tests.length <= mayFail) return undefined;
    outcome = copyCannotRun(state, checkId, { tests, control });
  }
  return outcome;
}

/** The quickest first, and the whole suite last, in case the tests depend on others. */
function widerAndWider(tests: TestResult[], suite: TestReport): (TestSelection | undefined)[] {
  const ownFiles = selectionOf(tests);
  if (!ownFiles) return [undefined];
  if (!isWorthNaming(tests, suite)) return [ownFiles, undefined];
  return [selectionByName(tests), ownFiles, undefined];
}

/** Those that pass now and did not at the base, in a file where the base had trouble. */
function doubtfulTests({ suite, baseline }: ProofInputs, doubtSkips: boolean): TestResult[] {
  const base = baseline.report;
  // A test that the workspace skips too was not skipped for being in a copy.
  const skipped = doubtSkips ? without(skippedIn(base), skippedIn(suite.report)) : [];
  const troubledFiles = filesOf([...failuresOf(base), ...skipped]);
  const allAreTroubled =
    !base.tests.some(hasRun) || base.gap !== undefined || troubledFiles.has(UNKNOWN_FILE);

  const passedAtBase = passingKeys(base);
  return suite.report.tests
    .filter((test) => hasPassed(test) && !passedAtBase.has(testKey(test)))
    .filter((test) => allAreTroubled || troubledFiles.has(test.file));
}

function notPassingIn(control: TestReport, tests: TestResult[]): TestResult[] {
  const reported = keysOf(control.tests);
  const passing = passingKeys(control);
  const passingFiles = filesOf(control.tests.filter(hasPassed));
  for (const { file } of failuresOf(control)) passingFiles.delete(file);

  return tests.filter((test) => {
    if (reported.has(testKey(test))) return !passing.has(testKey(test));
    // A generated name never comes twice, so it is enough that its file passes.
    return !passingFiles.has(test.file);
  });
}
