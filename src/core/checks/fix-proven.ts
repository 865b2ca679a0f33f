import { type Check, PROOF_CHECK } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { listedNames } from '../util/wording';
import { ifChangeIsRun } from './change-run';
import { changesSource, isAdded, pathsOf, testSideChanges } from './changes';
import { noTestProves } from './claim';
import { tryInCopy } from './copy-doubt';
import { unavailable } from './findings';
import { type EmptyFailure, whyEmpty } from './old-failures';
import { findProof } from './proof';
import { copyCannotRun, inputsOnceTestsPass, type ProofInputs } from './proof-inputs';
import { provenBy } from './proven-by';
import { firstLine, namesOf, whyUnusable } from './report-wording';
import { failuresOf, filesOf, hasFailed, hasPassed, keysOf, passingKeys } from './reports';
import { awaiting, comparisonOf, isReusable } from './requests';
import { type Outcome, sentences } from './rule';
import { describeSides } from './sides';

const WRITE_A_TEST =
  'Add a test that shows the bug through the API that already existed: it must fail on the old source and pass now.';
const IMPORT_NOTHING_NEW = 'Put it in a file of its own that imports nothing new.';

const EMPTY_FAILURES: Record<EmptyFailure, { because: string; advice: string }> = {
  load: { because: 'it cannot be loaded there', advice: IMPORT_NOTHING_NEW },
  'missing-symbol': { because: 'it uses something new', advice: IMPORT_NOTHING_NEW },
  'source-search': {
    because: 'it searches the text of the source, and does not run it',
    advice: 'It must call the code, and check the result.',
  },
};

/** The source changed, and some test fails on the old source and passes on the new. */
export function fixProven(state: RunState, earlier: readonly Check[]): Outcome {
  const comparison = comparisonOf(state);
  if (comparison && !changesSource(comparison) && state.options.testCommand) {
    return noTestProves(state, {
      detail: sentences('No source file changed.', describeSides(comparison)),
      action: 'Fix the bug in the source.',
    });
  }

  const inputs = inputsOnceTestsPass(state, PROOF_CHECK, earlier);
  if ('status' in inputs) return inputs;

  const bumped = changedDependencies(state, inputs.comparison);
  if (bumped.length > 0) {
    return unavailable(state, PROOF_CHECK, {
      detail: `The version of ${listedNames(bumped)} changed, and the old source cannot be run with the old version.`,
    });
  }
  return judgeProof(state, inputs);
}

function judgeProof(state: RunState, inputs: ProofInputs): Outcome {
  const proof = findProof(state, inputs);
  switch (proof.kind) {
    case 'needs':
      return awaiting(state, proof.request);
    case 'nothing-fails':
      return (
        judgeCopy(state, inputs, proof.old) ?? {
          ...nothingFails(state, inputs, proof.old),
          evidence: [proof.old],
        }
      );
    case 'control-fails':
      return copyCannotRun(state, PROOF_CHECK, proof);
    case 'fails-only-once':
      return { ...failsOnlyOnce(state, proof.tests, proof.again), evidence: [proof.again] };
    case 'proven':
      return ifChangeIsRun(state, proof, provenBy(state, inputs, proof.tests));
  }
}

/** Those whose declared or installed version is not the one that the base had. */
function changedDependencies(state: RunState, { bumped }: Comparison): string[] {
  const names = new Set(bumped);
  for (const [name, before] of Object.entries(state.baseEnvironment.versions)) {
    const now = state.environment.versions[name];
    if (now !== undefined && now !== before) names.add(name);
  }
  return [...names];
}

function failsOnlyOnce(state: RunState, tests: TestResult[], again: Evidence): Outcome {
  const cause = whyUnusable(again.report) ?? 'it is flaky, or depends on other tests';
  return noTestProves(state, {
    detail: `${namesOf(tests)} failed on the old source once, but not a second time: ${cause}.`,
    action: `${WRITE_A_TEST} It must do so every time.`,
    tests,
  });
}

/** Tests that did not get to run on the old source may be unable to in any copy. */
function judgeCopy(state: RunState, inputs: ProofInputs, old: Evidence): Outcome | undefined {
  if (!isReusable(old.report)) return undefined;
  const changed = pathsOf(testSideChanges(inputs.comparison));
  const files = new Set([...changed, ...filesOf(failuresOf(old.report))]);
  const passingThere = passingKeys(old.report);
  const doubtful = inputs.suite.report.tests
    .filter((test) => hasPassed(test) && files.has(test.file))
    .filter((test) => !passingThere.has(testKey(test)));
  return tryInCopy(state, inputs, { checkId: PROOF_CHECK, doubtful, mustPass: 'some' });
}

function nothingFails(state: RunState, inputs: ProofInputs, { report }: Evidence): Outcome {
  if (report.ending === 'timeout') {
    return noTestProves(state, {
      detail: 'The tests timed out on the old source, but no test can be shown to hang there.',
      action: `${WRITE_A_TEST} If it hangs there, put it in a file of its own that runs quickly.`,
    });
  }
  const unusable = whyUnusable(report);
  if (unusable) {
    return unavailable(state, PROOF_CHECK, {
      detail: `The old source could not be tested in a scratch copy (${unusable}).`,
    });
  }

  const failingNow = keysOf(failuresOf(inputs.suite.report));
  const failingOnlyThere = failuresOf(report).filter((test) => !failingNow.has(testKey(test)));
  const [first] = failingOnlyThere;
  const emptiness = first && whyEmpty(first, inputs.comparison);
  if (emptiness) {
    const { because, advice } = EMPTY_FAILURES[emptiness];
    const names = namesOf(failingOnlyThere, 3);
    const message = firstLine(first.failure);
    return noTestProves(state, {
      detail: `${names} fails on the old source only because ${because} (${message}). That proves nothing about the bug.`,
      action: `${WRITE_A_TEST} ${advice}`,
      tests: failingOnlyThere,
    });
  }

  const namesNow = keysOf(inputs.suite.report.tests);
  const unmatched = report.tests.filter((test) => hasFailed(test) && !namesNow.has(testKey(test)));
  if (unmatched.length > 0) {
    return noTestProves(state, {
      detail: `${namesOf(unmatched, 3)} fails on the old source, but no test has that name now: its name changes from run to run, or with the source.`,
      action: 'Give the test a name that holds no random value, date or result.',
      tests: unmatched,
    });
  }

  const unreached = unreachedNewFiles(inputs);
  if (unreached.length > 0) {
    return noTestProves(state, {
      detail: `No test fails on the old source and passes now. The test command runs no test in the new ${listedNames(unreached)}.`,
      action:
        'Put the test where the command finds it, under a name like those of the other tests.',
    });
  }

  const seen = report.gap ?? describeAddedTests(inputs);
  return noTestProves(state, {
    detail: sentences(
      'No test fails on the old source and passes now.',
      seen,
      describeCarried(report),
    ),
    action: WRITE_A_TEST,
  });
}

/** An ignored file that was made from the new source can make a test pass on the old. */
function describeCarried({ carried = [] }: TestReport): string | undefined {
  if (carried.length === 0) return undefined;
  return `The copy took the ignored ${listedNames(carried)} from the workspace.`;
}

/** The test files that the change wrote, and in which the suite ran no test. */
function unreachedNewFiles({ suite, comparison }: ProofInputs): string[] {
  const added = new Set(pathsOf(comparison.changes.filter(isAdded)));
  return (suite.report.unreachedFiles ?? []).filter((file) => added.has(file));
}

function describeAddedTests({ suite, baseline }: ProofInputs): string {
  const atBase = keysOf(baseline.report.tests);
  const added = suite.report.tests.filter((test) => !atBase.has(testKey(test)));
  if (added.length === 0) return 'No test was added.';
  const verb = added.length === 1 ? 'does' : 'do';
  return `The new ${namesOf(added, 3)} ${verb} not fail there.`;
}
