import type { Check } from '../domain/checks';
import type { ComparedChange, Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { counted } from '../util/wording';
import { isAdded, testSideChanges } from './changes';
import { judgeDoubtAboutCopy } from './copy-doubt';
import { unavailable, unlessWaived } from './findings';
import { suiteAtOriginalPaths } from './moved-tests';
import { type ProofInputs, proofInputsFor } from './proof-inputs';
import { describeFailures, whyUnusable } from './report-wording';
import { filesOf, hasRun } from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import { AFTER_TESTS_PASS, type Outcome, type Rule } from './rule';
import { judgeSilentStage } from './silent-stage';
import { findWeakenings, type Weakening } from './weakening';
import { describeWeakenings, findingsByFile, testsOf } from './weakening-findings';

const ID = 'tests-intact';
const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$/;

/** Every original test still runs, and as first written it holds on the new source. */
export const testsIntact: Rule = { id: ID, title: 'No test was weakened', judge };

function judge(state: RunState, earlier: readonly Check[]): Outcome {
  const inputs = proofInputsFor(state, ID, earlier);
  if ('status' in inputs) return inputs;
  if (!inputs.suiteIsAcceptable) return judgeWhileTestsFail(inputs);

  const { suite, baseline, comparison } = inputs;
  const unusable = whyUnusable(baseline.report);
  if (unusable) {
    return unavailable(state, ID, {
      detail: `The base could not be tested in a scratch copy (${unusable}).`,
      evidence: [baseline],
    });
  }

  const needsOwnRun = mayAffectOriginalTests(inputs);
  const doubt = judgeDoubtAboutCopy(state, inputs, { checkId: ID, doubtSkips: needsOwnRun });
  if (doubt) return doubt;

  const request = requestFor(state, 'originals', comparison.originals);
  const originals = needsOwnRun ? evidenceFor(state, request) : suite;
  if (!originals) return awaiting(state, request);
  return judgeOriginals(state, inputs, originals);
}

/** If not, the suite's own run already shows the original tests on the new source. */
function mayAffectOriginalTests({ suite, comparison }: ProofInputs): boolean {
  const changes = testSideChanges(comparison);
  if (changes.length === 0) return false;
  return !suite.report.isolatesFiles || !changes.every(isNewStandaloneTestFile);
}

function isNewStandaloneTestFile(change: ComparedChange): boolean {
  // An added `helpers.js` takes the place of `helpers/index.js` in the original tests.
  const mayBeImported = JAVASCRIPT_FILE.test(change.path) && !NAMED_AS_TEST.test(change.path);
  return change.role === 'test' && isAdded(change) && !mayBeImported;
}

/** What the runs in hand already show is said at once, so that an agent can mend it all together. */
function judgeWhileTestsFail(inputs: ProofInputs): Outcome {
  const suite = suiteAtOriginalPaths(inputs);
  // A test that a crash or a load error kept from running was not removed.
  const brokenFiles = filesOf(suite.errors);
  const wasCutOff = (file: string): boolean => suite.gap !== undefined || brokenFiles.has(file);

  const weakenings = findWeakenings({ baseline: inputs.baseline.report, originals: suite, suite });
  const certain = weakenings.filter(({ how, test }) =>
    how === 'missing' ? !wasCutOff(test.file) : how === 'skipped',
  );
  if (certain.length === 0) return AFTER_TESTS_PASS;
  return {
    status: 'fail',
    detail: describeWeakenings(certain),
    remedy: { action: 'Every test that ran before must still run.' },
    tests: testsOf(certain),
  };
}

function judgeOriginals(state: RunState, inputs: ProofInputs, originals: Evidence): Outcome {
  const { baseline, comparison } = inputs;
  const evidence = [baseline, originals];
  const unusable = whyUnusable(originals.report);
  if (unusable) {
    return unavailable(state, ID, {
      detail: `The original tests could not be run on the new source (${unusable}).`,
      evidence,
    });
  }

  const weakenings = findWeakenings({
    baseline: baseline.report,
    originals: originals.report,
    suite: suiteAtOriginalPaths(inputs),
  });
  if (weakenings.length > 0) {
    return { ...weakened(state, comparison, originals, weakenings), evidence };
  }
  const silentStage = judgeSilentStage(state, inputs, originals);
  return silentStage ?? { status: 'pass', detail: describeIntact(baseline), evidence };
}

function weakened(
  state: RunState,
  comparison: Comparison,
  originals: Evidence,
  weakenings: Weakening[],
): Outcome {
  const failures = testsOf(weakenings.filter(({ how }) => how === 'fails'));
  const outcome: Outcome = {
    status: 'fail',
    detail: describeWeakenings(weakenings),
    remedy: {
      action:
        'Put the original tests, helpers and configuration back, and make them pass by changing the source.',
      userDecidesIf: 'the task really changes what a test should expect',
      failures: failures.length > 0 ? describeFailures(originals.report, failures) : undefined,
    },
    tests: testsOf(weakenings),
  };
  // Then the source itself hides the tests, and there is no test change for the user to accept.
  if (testSideChanges(comparison).length === 0) return outcome;
  return unlessWaived(outcome, findingsByFile(state, comparison, weakenings));
}

function describeIntact(baseline: Evidence): string {
  const count = baseline.report.tests.filter(hasRun).length;
  if (count === 0) return 'The base ran no test.';
  const verb = count === 1 ? 'runs' : 'run';
  return `${counted(count, 'original test')} still ${verb}, and none that passed fails on the new source.`;
}
