import type { Check } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { counted } from '../util/wording';
import { isAdded, testSideChanges } from './changes';
import { judgeDoubtAboutCopy } from './copy-doubt';
import { unavailable, unlessWaived } from './findings';
import { judgeBypassedAssertions, judgeLoosenedTests } from './lost-assertions';
import { suiteAtOriginalPaths } from './moved-tests';
import { lacksRemovedPackage } from './old-failures';
import { mayAffectOriginalTests, type Originals, originalsFor } from './originals';
import { type ProofInputs, proofInputsFor } from './proof-inputs';
import { describeFailures, whyUnusable } from './report-wording';
import { failuresOf, filesOf, hasRun, passingKeys } from './reports';
import { awaiting } from './requests';
import { AFTER_TESTS_PASS, type Outcome, type Rule, sentences } from './rule';
import { runBeforeBlame } from './second-chance';
import { judgeSilentStage, judgeStagesApart } from './silent-stage';
import { completedBaseline } from './unreached-tests';
import { findWeakenings, type Weakening } from './weakening';
import { describeWeakenings, findingsByFile, testsOf } from './weakening-findings';

const ID = 'tests-intact';

/** Every original test still runs, and as first written it holds on the new source. */
export const testsIntact: Rule = { id: ID, title: 'No test was weakened', judge };

function judge(state: RunState, earlier: readonly Check[]): Outcome {
  const inputs = proofInputsFor(state, ID, earlier);
  if ('status' in inputs) return inputs;
  if (!inputs.suiteIsAcceptable) return judgeWhileTestsFail(inputs);

  const byRuns = judgeRuns(state, inputs);
  if (byRuns.status === 'pending' || byRuns.needs) return byRuns;
  const withLoosened = together(byRuns, judgeLoosenedTests(state, inputs, byRuns.tests ?? []));
  return together(withLoosened, judgeBypassedAssertions(state, inputs));
}

function judgeRuns(state: RunState, inputs: ProofInputs): Outcome {
  const { baseline } = inputs;
  // A base that hangs is like one that ends early: the original tests are listed on the new source.
  const unusable = baseline.report.ending !== 'timeout' && whyUnusable(baseline.report);
  if (unusable) {
    const detail = needsRemovedPackage(inputs)
      ? 'The original tests cannot run, as they need a package that this change removed. To have them judged, install it without saving it.'
      : `The base could not be tested in a scratch copy (${unusable}).`;
    return unavailable(state, ID, { detail, evidence: [baseline] });
  }

  const doubtSkips = mayAffectOriginalTests(inputs);
  const doubt = judgeDoubtAboutCopy(state, inputs, { checkId: ID, doubtSkips });
  if (doubt) return doubt;

  const originals = originalsFor(state, inputs);
  if ('status' in originals) return originals;
  const outcome = judgeOriginals(state, inputs, originals);
  if (!baseline.isBorrowed || outcome.status === 'pass' || outcome.needs) return outcome;
  // A run in the workspace cannot show that the fault lies in the change, and not in the copy.
  const canRunBase = baseline.request.environment === state.environment.key;
  return canRunBase ? awaiting(state, baseline.request) : outcome;
}

/** What the runs in hand already show is said at once, so that an agent can mend it all together. */
function judgeWhileTestsFail(inputs: ProofInputs): Outcome {
  const { baseline, comparison } = inputs;
  const suite = suiteAtOriginalPaths(inputs);
  // A test that a crash or a load error kept from running was not removed.
  const brokenFiles = filesOf(suite.errors);
  const wasCutOff = (file: string): boolean => suite.gap !== undefined || brokenFiles.has(file);

  const weakenings = findWeakenings({
    baseline: baseline.report,
    originals: suite,
    suite,
    comparison,
  });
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

function judgeOriginals(state: RunState, inputs: ProofInputs, originals: Originals): Outcome {
  const { baseline, comparison } = inputs;
  const evidence = [baseline, originals.run];
  const unusable = whyUnusable(originals.report);
  if (unusable) {
    return unavailable(state, ID, {
      detail: `The original tests could not be run on the new source (${unusable}).`,
      evidence,
    });
  }

  const base = completedBaseline(state, inputs, originals.report);
  if ('status' in base) return base;
  const weakenings = findWeakenings({
    baseline: base,
    originals: originals.report,
    suite: suiteAtOriginalPaths(inputs),
    comparison,
  });
  if (weakenings.length > 0) {
    const outcome = { ...weakened(state, comparison, originals.run, weakenings), evidence };
    const needs = runBeforeBlame(state, originals.run, failingByChance(weakenings, inputs));
    return together(outcome, needs ? awaiting(state, needs) : judgeStagesApart(state, inputs));
  }

  const silentStage = judgeSilentStage(state, inputs, originals.run);
  if (silentStage) return silentStage;
  if (mayHideTests(inputs, originals.report)) {
    return unavailable(state, ID, {
      detail: `The original tests end early on both the old source and the new, so it is unknown what the changed test files held. ${originals.report.gap}`,
      evidence,
    });
  }
  return {
    status: 'pass',
    detail: describeIntact(base.gap === undefined ? base : originals.report),
    evidence,
  };
}

/** No run has listed all of the original tests, and some of their files were rewritten. */
function mayHideTests({ baseline, comparison }: ProofInputs, originals: TestReport): boolean {
  if (baseline.report.gap === undefined || originals.gap === undefined) return false;
  return comparison.changes.some((change) => change.role === 'test' && !isAdded(change));
}

/** Those that passed at the base. */
function failingByChance(weakenings: Weakening[], { baseline }: ProofInputs): TestResult[] {
  const passedAtBase = passingKeys(baseline.report);
  return testsOf(weakenings.filter(({ how }) => how === 'fails')).filter((test) =>
    passedAtBase.has(testKey(test)),
  );
}

/** A waiver of the one does not cover the other. */
function together(first: Outcome, second: Outcome | undefined): Outcome {
  if (!second) return first;
  const isMet = first.status === 'pass' || first.status === 'waived';
  if (second.needs) return isMet ? second : { ...first, needs: second.needs };
  if (first.status === 'pass') return { ...second, evidence: first.evidence };
  // A failure without a finding cannot be waived, and must not look as if it could.
  if (!isMet && !first.findings) return first;
  return {
    ...(isMet ? second : first),
    detail: sentences(first.detail, second.detail),
    findings: [...(first.findings ?? []), ...(second.findings ?? [])],
  };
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
  return unlessWaived(
    outcome,
    findingsByFile(state, { comparison, originals: originals.report }, weakenings),
  );
}

function describeIntact(base: TestReport): string {
  const count = base.tests.filter(hasRun).length;
  if (count === 0) return 'The base ran no test.';
  const verb = count === 1 ? 'runs' : 'run';
  return `${counted(count, 'original test')} still ${verb}, and none that passed fails on the new source.`;
}

function needsRemovedPackage({ baseline: { report }, comparison }: ProofInputs): boolean {
  const texts = [report.output, ...failuresOf(report).map(({ failure }) => failure?.message ?? '')];
  return texts.some((text) => lacksRemovedPackage(text, comparison));
}
