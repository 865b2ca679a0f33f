import type { Check, Finding } from '../domain/checks';
import type { Comparison } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey } from '../domain/tests';
import { counted, quoted } from '../util/wording';
import { finding, unavailable, unlessWaived } from './findings';
import {
  AFTER_TESTS_PASS,
  copyCannotRun,
  type ProofInputs,
  groundworkFor,
  isWorthPursuing,
} from './proof-inputs';
import { atOriginalPaths } from './moved-tests';
import {
  breakdownOf,
  describeFailures,
  hasFailed,
  hasPassed,
  hasRun,
  namesOf,
  passingKeys,
  selectionOf,
} from './reports';
import { awaiting, evidenceFor, type Outcome, requestFor } from './requests';
import { silentStageFailure } from './silent-stage';
import { snapshotFilesOf } from './snapshot-files';
import { findWeakenings, type Weakening } from './weakening';
import type { Rule } from './rule';

const ID = 'tests-intact';
const HOW: Record<Weakening['how'], string> = {
  fails: 'Failing on the new source, as first written',
  unrun: 'Not running on the new source, as first written',
  missing: 'Missing now',
  skipped: 'Skipped now',
};

/** An added `helpers.js` takes the place of `helpers/index.js` in the original tests. */
const mayBeImported = (path: string): boolean =>
  /\.[cm]?[jt]sx?$/.test(path) && !/[._-](test|spec)\.\w+$/.test(path);

export const testsIntact: Rule = {
  id: 'tests-intact',
  title: 'No test was weakened',
  judge: judgeTestsIntact,
};

function judgeTestsIntact(state: RunState, earlier: readonly Check[]): Outcome {
  const testsPass = earlier.find(({ id }) => id === 'tests-pass');
  if (!testsPass) return AFTER_TESTS_PASS;
  const groundwork = groundworkFor(state, ID, testsPass);
  if ('status' in groundwork) return groundwork;
  const { suite, baseline, comparison } = groundwork;
  const testChanges = comparison.changes.filter(({ inTests }) => inTests);
  const suiteServes = testChanges.every(
    ({ path, role, before }) =>
      role === 'test' && before === null && suite.report.isolatesFiles && !mayBeImported(path),
  );
  const present = atOriginalPaths(suite.report, baseline.report, comparison);

  // What the runs in hand already show is said at once, even while the tests fail.
  if (!isWorthPursuing(testsPass)) {
    // A test that a crash or a load error kept from running was not removed, and saying so would mislead.
    const wasCutOff = (file: string): boolean =>
      suite.report.gap !== undefined || suite.report.errors.some((error) => error.file === file);
    const seen = findWeakenings(baseline.report, present, present).filter(
      ({ how, test }) => how === 'skipped' || (how === 'missing' && !wasCutOff(test.file)),
    );
    if (seen.length === 0) return AFTER_TESTS_PASS;
    return {
      status: 'fail',
      detail: describe(seen),
      remedy: { action: 'Every test that ran before must still run.' },
      tests: seen.map(({ test }) => test),
    };
  }
  const breakdown = breakdownOf(baseline.report);
  if (breakdown)
    return unavailable(
      state,
      ID,
      `The base could not be tested in a scratch copy (${breakdown}).`,
      { evidence: [baseline] },
    );
  const doubt = doubtAboutCopy(state, groundwork, suiteServes);
  if (doubt) return doubt;

  const request = requestFor(state, 'originals', comparison.originals);
  const originals = suiteServes ? suite : evidenceFor(state, request);
  if (!originals) return awaiting(state, request);
  const evidence = [baseline, originals];
  const fault = breakdownOf(originals.report);
  if (fault)
    return unavailable(
      state,
      ID,
      `The original tests could not be run on the new source (${fault}).`,
      { evidence },
    );

  const weakenings = findWeakenings(baseline.report, originals.report, present);
  if (weakenings.length === 0) {
    const count = baseline.report.tests.filter(hasRun).length;
    const detail =
      count === 0
        ? 'The base ran no test.'
        : `${counted(count, 'original test')} still ${count === 1 ? 'runs' : 'run'}, and none that passed fails on the new source.`;
    return silentStageFailure(state, groundwork, originals) ?? { status: 'pass', detail, evidence };
  }
  const tests = weakenings.map(({ test }) => test);
  const failures = weakenings.filter(({ how }) => how === 'fails').map(({ test }) => test);
  const remedy = {
    action:
      'Put the original tests, helpers and configuration back, and make them pass by changing the source.',
    userDecidesIf: 'the task really changes what a test should expect',
    failures: failures.length > 0 ? describeFailures(originals.report, failures) : undefined,
  };
  const outcome: Outcome = {
    status: 'fail',
    detail: describe(weakenings),
    remedy,
    tests,
    evidence,
  };
  return testChanges.length === 0
    ? outcome
    : unlessWaived(outcome, findingsByFile(state, comparison, weakenings));
}

/** A test that the base did not pass may only be one that a copy cannot run. Then the base says nothing about it. */
function doubtAboutCopy(
  state: RunState,
  { suite, baseline, comparison }: ProofInputs,
  suiteServes: boolean,
): Outcome | undefined {
  const { tests, errors, gap } = baseline.report;
  const ranNothing = !tests.some(hasPassed) && !tests.some(hasFailed);
  const troubled = new Set(
    [...errors, ...tests.filter((test) => hasFailed(test) || (!suiteServes && !hasRun(test)))].map(
      ({ file }) => file,
    ),
  );
  const passedAtBase = passingKeys(baseline.report);
  const doubtful = suite.report.tests.filter(
    (test) =>
      hasPassed(test) &&
      !passedAtBase.has(testKey(test)) &&
      (ranNothing || gap !== undefined || troubled.has(test.file) || troubled.has('')),
  );
  if (doubtful.length === 0) return undefined;

  let outcome: Outcome | undefined;
  for (const only of new Set([selectionOf(doubtful), undefined])) {
    const request = requestFor(state, 'control', comparison.snapshot, only);
    const control = evidenceFor(state, request);
    if (!control) return awaiting(state, request);
    const passing = passingKeys(control.report);
    const named = new Set(control.report.tests.map(testKey));
    // A generated name never comes twice, so it is enough that its file passes.
    const cleanFiles = new Set(control.report.tests.filter(hasPassed).map(({ file }) => file));
    for (const { file } of [...control.report.errors, ...control.report.tests.filter(hasFailed)])
      cleanFiles.delete(file);
    const unrun = doubtful.filter((test) =>
      named.has(testKey(test)) ? !passing.has(testKey(test)) : !cleanFiles.has(test.file),
    );
    if (unrun.length === 0) return undefined;
    outcome = copyCannotRun(state, ID, unrun, control);
  }
  return outcome;
}

function describe(weakenings: Weakening[]): string {
  const sentences = Object.entries(HOW).map(([how, words]) => {
    const tests = weakenings.filter((weakening) => weakening.how === how).map(({ test }) => test);
    return tests.length > 0 ? `${words}: ${namesOf(tests)}.` : '';
  });
  return sentences.filter(Boolean).join(' ');
}

function findingsByFile(
  state: RunState,
  comparison: Comparison,
  weakenings: Weakening[],
): Finding[] {
  const testChanges = comparison.changes.filter(({ inTests }) => inTests);
  return [...new Set(weakenings.map(({ test }) => test.file))].map((file) => {
    const own = weakenings.filter(({ test }) => test.file === file);
    const edited = testChanges.filter(({ path }) => path === file);
    const bySnapshot = own.every(
      ({ how, test }) => how === 'fails' && test.failure?.kind === 'snapshot',
    );
    const others = testChanges.filter(
      ({ path, role }) => path !== file && (file === '' || role !== 'test'),
    );
    const leansOn = bySnapshot
      ? snapshotFilesOf(file, comparison)
      : edited.length > 0
        ? []
        : others;
    const causes = edited.length + leansOn.length > 0 ? [...edited, ...leansOn] : testChanges;
    const facts = {
      kind: 'test-change',
      summary: `${file ? `In ${quoted(file)}: ` : ''}${describe(own)}`,
      files: [file, ...leansOn.map(({ path }) => path)],
    } as const;
    const identity = [
      file,
      own.map(({ how, test }) => `${how} ${test.name}`).sort(),
      causes.map(({ path, after }) => [path, after?.hash]),
    ];
    return finding(state, { ...facts, files: [...facts.files] }, identity);
  });
}
