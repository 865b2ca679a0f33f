// The one check that ties a test to the task: another model wrote it, and never saw the change.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import { type Opinion, OPINION_CHECK } from '../domain/opinion';
import type { KindName } from '../domain/options';
import type { RunState } from '../domain/state';
import { testKey, type TestReport, type TestResult, UNKNOWN_FILE } from '../domain/tests';
import { isMet, type Check } from '../domain/checks';
import { counted, printableName } from '../util/wording';
import { finding, unavailable, unlessWaived } from './findings';
import { namesOf } from './report-wording';
import { distinct, failuresOf, hasFailed, hasRun, keysOf, passingKeys } from './reports';
import { awaiting, baselineOf, comparisonOf, evidenceFor, requestFor } from './requests';
import { AFTER_TESTS_PASS, NO_TEST_COMMAND, type Outcome, type Rule, STALE } from './rule';
import { testsPass } from './tests-pass';

type OpinionTests = Pick<Opinion, 'files'>;

/** They leave behaviour as it is, so no test can fail before and pass after. */
const KINDS_WITHOUT_OPINION: (KindName | undefined)[] = ['refactor', 'tests', 'docs'];
const MOST_NAMED = 10;
const REMEDY = {
  action:
    'Another model wrote these tests from the task alone, and you are not shown them. Read the task again, and find what your change leaves undone.',
  userDecidesIf: 'you are sure that your change does all that the task asks',
};

export function secondOpinionChecks({ mode, options, followUps, plan }: RunState): Rule[] {
  // Stronger tests change no source, and the opinion was asked for the claim before them.
  const isStrengthening =
    followUps.at(-1)?.interruptedKind !== undefined && options.kind === 'tests';
  // It was asked for before the plan had set a kind.
  const isRuledOutByPlan = plan?.kind === options.kind && !kindTakesOpinion(plan?.kind);
  if (mode !== 'fix' || !options.secondOpinion || isStrengthening || isRuledOutByPlan) return [];
  return [{ id: OPINION_CHECK, title: 'Second opinion agrees', judge }];
}

/** The opinion on the present claim. */
export function opinionOf({ opinions, base }: RunState): Opinion | undefined {
  return opinions.get(base);
}

export function kindTakesOpinion(kind: KindName | undefined): boolean {
  return !KINDS_WITHOUT_OPINION.includes(kind);
}

export function canHaveOpinion({ mode, options }: RunState): boolean {
  const hasTests = Boolean(options.testCommand);
  return mode === 'fix' && hasTests && kindTakesOpinion(options.kind);
}

export function mayOfferOpinion(state: RunState): boolean {
  return !state.options.secondOpinion && canHaveOpinion(state);
}

/** Its tests may lie in any package, whichever the change affects. */
export function opinionRequest(
  state: RunState,
  { files }: OpinionTests,
  snapshot: SnapshotId,
  purpose: 'opinion' | 'opinion-again' = 'opinion',
): EvidenceRequest {
  const only = { files: files.filter(({ role }) => role !== 'support').map(({ path }) => path) };
  const command = state.options.testCommand ?? '';
  return { ...requestFor(state, purpose, snapshot, only), command, skippedPackages: undefined };
}

export function hasTestFile({ files }: OpinionTests): boolean {
  return files.some(({ role }) => role !== 'support');
}

/** The failures in its own files, less those that the base has without it. */
export function ownFailures(state: RunState, opinion: OpinionTests, old: TestReport): TestResult[] {
  const paths = pathsOf(opinion);
  const baseline = baselineOf(state)?.report;
  const failingAtBase = keysOf(baseline ? failuresOf(baseline) : []);
  const isOwn = (test: TestResult): boolean =>
    paths.has(test.file) && !failingAtBase.has(testKey(test));
  return distinct(failuresOf(old).filter(isOwn));
}

function pathsOf({ files }: OpinionTests): Set<string> {
  return new Set([UNKNOWN_FILE, ...files.map(({ path }) => path)]);
}

function judge(state: RunState, earlier: readonly Check[]): Outcome {
  if (!state.options.testCommand) return NO_TEST_COMMAND;
  if (state.awaitsOpinion) return { status: 'pending', detail: 'The second model is at work.' };
  const opinion = opinionOf(state);
  if (!opinion || !hasTestFile(opinion)) return withoutOpinion(state, whyNoTests(state, opinion));

  const suite = earlier.find(({ id }) => id === testsPass.id);
  if (suite?.status === 'stale') return STALE;
  const mixture = comparisonOf(state)?.withOpinion;
  if (!suite || !isMet(suite) || mixture === undefined) return AFTER_TESTS_PASS;

  const oldRequest = opinionRequest(state, opinion, opinion.snapshot);
  const old = evidenceFor(state, oldRequest);
  if (!old) return awaiting(state, oldRequest);
  if (ownFailures(state, opinion, old.report).length === 0) {
    const hasEnded = old.report.ending === 'exited';
    const why = hasEnded ? 'None of its tests fails' : 'Its tests did not run to their end';
    return withoutOpinion(state, `${why} on the old source, so it vouches for nothing.`, [old]);
  }
  return judgeOnNewSource(state, opinion, old, mixture);
}

function judgeOnNewSource(
  state: RunState,
  opinion: Opinion,
  old: Evidence,
  mixture: SnapshotId,
): Outcome {
  const request = opinionRequest(state, opinion, mixture);
  const first = evidenceFor(state, request);
  if (!first) return awaiting(state, request);
  const evidence = [old, first];
  if (first.report.ending === 'setup-fault') {
    return withoutOpinion(state, 'Its tests could not be run on the new source.', evidence);
  }

  const telling = tellingTests(state, opinion, old.report, first.report);
  let failing = notPassing(telling, first.report);
  if (failing.length > 0) {
    const againRequest = opinionRequest(state, opinion, mixture, 'opinion-again');
    const again = evidenceFor(state, againRequest);
    if (!again) return awaiting(state, againRequest);
    evidence.push(again);
    failing = notPassing(failing, again.report);
  }
  if (failing.length > 0) return disagreement(state, opinion, failing, evidence);

  // One that passed only at the second try is flaky, and counts neither way.
  const passingAtOnce = passingKeys(first.report);
  const passing = telling.filter((test) => passingAtOnce.has(testKey(test)));
  if (passing.length === 0) {
    const why = 'Its tests are flaky, or use names that neither version of the source has.';
    return withoutOpinion(state, why, evidence);
  }
  const tests = counted(passing.length, 'independent test');
  const detail = `${tests} by ${printableName(opinion.model)} failed on the old source and passed on the new: ${namesOf(passing, MOST_NAMED)}.`;
  return { status: 'pass', detail, tests: passing, evidence };
}

/**
 * The tests that the change has to turn from failing to passing. Not one that only guessed a name
 * wrong: the second model cannot know what the first calls a thing that the task does not name.
 */
function tellingTests(
  state: RunState,
  opinion: Opinion,
  old: TestReport,
  now: TestReport,
): TestResult[] {
  const failures = ownFailures(state, opinion, old);
  const ranOnOld = keysOf(old.tests.filter(hasRun));
  const failedOnOld = failures.filter((test) => ranOnOld.has(testKey(test)));
  // One file that does not compile can keep all of them from running.
  const unloaded = failedOnOld.length < failures.length ? pathsOf(opinion) : new Set();
  const known = keysOf([...old.tests, ...(baselineOf(state)?.report.tests ?? [])]);
  const loadedOnlyNow = now.tests.filter(
    (test) => unloaded.has(test.file) && hasRun(test) && !known.has(testKey(test)),
  );

  const stillLacking = keysOf(now.tests.filter(lacksName));
  const isGuess = (test: TestResult): boolean => lacksName(test) && stillLacking.has(testKey(test));
  return distinct([...failedOnOld, ...loadedOnlyNow]).filter((test) => !isGuess(test));
}

function lacksName(test: TestResult): boolean {
  const kind = test.failure?.kind;
  return hasFailed(test) && (kind === 'missing-symbol' || kind === 'load');
}

/** Each with its result in that report, where it has one. */
function notPassing(tests: TestResult[], report: TestReport): TestResult[] {
  const passing = passingKeys(report);
  const failures = new Map(failuresOf(report).map((test) => [testKey(test), test]));
  return tests
    .filter((test) => !passing.has(testKey(test)))
    .map((test) => failures.get(testKey(test)) ?? test);
}

/** The first model reads this, so it holds names alone: a failure's message quotes the test. */
function disagreement(
  state: RunState,
  opinion: Opinion,
  failing: TestResult[],
  evidence: Evidence[],
): Outcome {
  const tests = counted(failing.length, 'independent test');
  const detail = `The change does not pass ${tests} by ${printableName(opinion.model)}: ${namesOf(failing, MOST_NAMED)}. That model can be wrong.`;
  const found = finding(state, {
    kind: 'second-opinion',
    summary: detail,
    files: [],
    identity: [opinion.snapshot, failing.map((test) => [testKey(test), test.failure?.signature])],
  });
  const outcome: Outcome = { status: 'fail', detail, remedy: REMEDY, tests: failing, evidence };
  return unlessWaived(outcome, [found]);
}

function whyNoTests(state: RunState, opinion: Opinion | undefined): string {
  if (!canHaveOpinion(state)) {
    return 'It needs a test that fails on the old source, and this kind of change has none.';
  }
  if (!opinion) return 'The second model has not finished. Resume the run to ask it.';
  if (opinion.failure === undefined) return 'The second model wrote no test.';
  return `The second model did not finish: ${opinion.failure}`;
}

function withoutOpinion(state: RunState, detail: string, evidence?: Evidence[]): Outcome {
  return unavailable(state, OPINION_CHECK, { detail, evidence });
}
