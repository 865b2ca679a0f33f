import type { Check } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { listed, listedNames, quoted } from '../util/wording';
import { finding, unavailable, unlessWaived } from './findings';
import {
  AFTER_TESTS_PASS,
  copyCannotRun,
  type ProofInputs,
  groundworkFor,
  isWorthPursuing,
} from './proof-inputs';
import { findProof } from './proof';
import { breakdownOf, failuresOf, firstLine, namesOf } from './reports';
import { awaiting, type Outcome } from './requests';
import { snapshotFilesOf } from './snapshot-files';

const ID = 'fix-proven';
const WRITE_A_TEST =
  'Add a test that shows the bug through the API that already existed: it must fail on the old source and pass now.';

export function fixProven(state: RunState, earlier: readonly Check[]): Outcome {
  const testsPass = earlier.find(({ id }) => id === 'tests-pass');
  if (!testsPass) return AFTER_TESTS_PASS;
  const comparison = state.comparisons.get(state.snapshot);
  const unchanged =
    comparison !== undefined && !comparison.changes.some(({ inSource }) => inSource);
  if (state.options.noProof)
    return {
      status: 'waived',
      detail: `Waived: you asked for no proof.${unchanged ? ' No source file changed.' : ''}`,
    };
  if (unchanged && state.options.testCommand)
    return unproven(state, 'No source file changed.', 'Fix the bug in the source.');

  const groundwork = groundworkFor(state, ID, testsPass);
  if ('status' in groundwork) return groundwork;
  if (!isWorthPursuing(testsPass)) return AFTER_TESTS_PASS;
  const bumped = changedDependencies(state, groundwork.comparison);
  if (bumped.length > 0) {
    return unavailable(
      state,
      ID,
      `The version of ${listedNames(bumped)} changed, and the old source cannot be run with the old version.`,
    );
  }

  const proof = findProof(state, groundwork);
  switch (proof.kind) {
    case 'needs':
      return awaiting(state, proof.request);
    case 'proven':
      return { ...proven(state, groundwork, proof.tests), evidence: proof.evidence };
    case 'copy-fails':
      return copyCannotRun(state, ID, proof.tests, proof.control);
    case 'not-again': {
      const second = breakdownOf(proof.again.report) ?? 'it is flaky, or depends on other tests';
      const detail = `${namesOf(proof.tests)} failed on the old source once, but not a second time: ${second}.`;
      return {
        ...unproven(state, detail, `${WRITE_A_TEST} It must do so every time.`),
        tests: proof.tests,
        evidence: [proof.again],
      };
    }
    case 'nothing-fails':
      return nothingFails(state, groundwork, proof.old);
  }
}

function changedDependencies(
  { baseEnvironment, environment }: RunState,
  { bumped }: Comparison,
): string[] {
  const reinstalled = Object.entries(baseEnvironment.versions).filter(
    ([name, version]) => (environment.versions[name] ?? version) !== version,
  );
  return [...new Set([...bumped, ...reinstalled.map(([name]) => name)])];
}

function unproven(state: RunState, detail: string, advice: string): Outcome {
  const remedy = { action: advice, userDecidesIf: 'no test can show this change' };
  return unlessWaived({ status: 'fail', detail, remedy }, [
    finding(state, { kind: 'no-proof', summary: detail, files: [] }, state.snapshot),
  ]);
}

function proven(
  state: RunState,
  { baseline, comparison }: ProofInputs,
  tests: TestResult[],
): Outcome {
  const atBase = new Set(baseline.report.tests.map(testKey));
  const describe = (proving: TestResult[]): string => {
    const names = listed(
      proving.map((test) => `${quoted(test.name)}${atBase.has(testKey(test)) ? '' : ' (new)'}`),
    );
    return `${names} ${proving.length === 1 ? 'fails on the old source and passes' : 'fail on the old source and pass'} now`;
  };
  // A snapshot that this change wrote agrees with any new output, right or wrong.
  const rewritten = (test: TestResult): string[] => {
    if (test.failure?.kind !== 'snapshot') return [];
    return [
      ...comparison.changes.filter(({ path }) => path === test.file),
      ...snapshotFilesOf(test.file, comparison),
    ].map(({ path }) => path);
  };
  const sound = tests.filter((test) => rewritten(test).length === 0);
  const asPassed = (proving: TestResult[]): TestResult[] =>
    proving.map((test) => ({ ...test, status: 'passed' }));
  if (sound.length > 0)
    return { status: 'pass', detail: `${describe(sound)}.`, tests: asPassed(sound) };

  const files = [...new Set(tests.flatMap((test) => [test.file, ...rewritten(test)]))];
  const versions = comparison.changes
    .filter(({ path }) => files.includes(path))
    .map(({ after }) => after?.hash);
  const detail = `${describe(tests)}, but only against a snapshot that this change wrote.`;
  const remedy = {
    action: 'Add a test with a written-out assertion.',
    userDecidesIf: 'only a snapshot can show this change',
  };
  return unlessWaived({ status: 'fail', detail, remedy, tests: asPassed(tests) }, [
    finding(state, { kind: 'test-change', summary: detail, files }, [ID, files, versions]),
  ]);
}

function nothingFails(
  state: RunState,
  { suite, baseline }: ProofInputs,
  old: Evidence | undefined,
): Outcome {
  const evidence = old ? [old] : [];
  if (old?.report.ending === 'timeout') {
    const advice =
      'Give the test that hangs on the old source a time limit of its own, so that it fails there.';
    return {
      ...unproven(
        state,
        'The tests timed out on the old source, which names no failing test.',
        advice,
      ),
      evidence,
    };
  }
  const breakdown = old && breakdownOf(old.report);
  if (breakdown)
    return unavailable(
      state,
      ID,
      `The old source could not be tested in a scratch copy (${breakdown}).`,
      { evidence },
    );

  const failingNow = new Set(failuresOf(suite.report).map(testKey));
  const hollow = (old ? failuresOf(old.report) : []).filter(
    (test) => !failingNow.has(testKey(test)),
  );
  const [first] = hollow;
  if (first?.failure?.kind === 'load' || first?.failure?.kind === 'missing-symbol') {
    const why =
      first.failure.kind === 'load' ? 'it cannot be loaded there' : 'it uses something new';
    const detail = `${namesOf(hollow, 3)} fails on the old source only because ${why} (${firstLine(first.failure)}). That proves nothing about the bug.`;
    const advice = `${WRITE_A_TEST} Put it in a file of its own that imports nothing new.`;
    return { ...unproven(state, detail, advice), tests: hollow, evidence };
  }
  const atBase = new Set(baseline.report.tests.map(testKey));
  const added = suite.report.tests.filter((test) => !atBase.has(testKey(test)));
  const seen =
    old?.report.gap ??
    (added.length > 0
      ? `The new ${namesOf(added, 3)} ${added.length === 1 ? 'does' : 'do'} not fail there.`
      : 'No test was added.');
  return {
    ...unproven(state, `No test fails on the old source and passes now. ${seen}`, WRITE_A_TEST),
    evidence,
  };
}
