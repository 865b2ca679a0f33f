import { testKey, type TestReport, type TestResult } from '../domain/tests';
import {
  distinct,
  failuresOf,
  hasFailed,
  hasPassed,
  hasRun,
  passingKeys,
  without,
} from './reports';

export interface Weakening {
  test: TestResult;
  /** `fails`: as it was first written, on the new source. `unrun`: likewise, it does not get to run. */
  how: 'fails' | 'unrun' | 'missing' | 'skipped';
}

/** Compares the base, the original tests on the new source, and the present suite. The last two may be one run. */
export function findWeakenings(
  baseline: TestReport,
  originals: TestReport,
  suite: TestReport,
): Weakening[] {
  const isGenerated = generatedNames(baseline, originals);
  const found = new Map<string, Weakening>();

  const failingAsWritten = new Map(
    originals.tests.filter(hasFailed).map((test) => [testKey(test), test]),
  );
  for (const test of lost(baseline, originals, hasPassed, isGenerated)) {
    const failed = failingAsWritten.get(testKey(test));
    found.set(testKey(test), failed ? { test: failed, how: 'fails' } : { test, how: 'unrun' });
  }
  // A test that failed at the base can be bent too.
  const passingNow = passingKeys(suite);
  for (const [key, test] of failingAsWritten)
    if (passingNow.has(key)) found.set(key, { test, how: 'fails' });

  const skippedNow = new Set(suite.tests.filter((test) => !hasRun(test)).map(testKey));
  const skippedAtBase = baseline.tests.filter((test) => !hasRun(test));
  const inventory = { ...originals, tests: without(originals.tests, skippedAtBase, testKey) };
  for (const test of [
    ...lost(baseline, suite, hasRun, isGenerated),
    ...lost(inventory, suite, hasRun, isGenerated),
  ]) {
    found.set(testKey(test), { test, how: skippedNow.has(testKey(test)) ? 'skipped' : 'missing' });
  }
  return [...found.values(), ...silencedErrors(originals, suite, [...found.values()])];
}

/** A file that cannot load has no tests to be missed, so deleting it, or the part that fails, shows only in its error. */
function silencedErrors(originals: TestReport, suite: TestReport, known: Weakening[]): Weakening[] {
  const accountedFor = new Set([
    '',
    ...suite.errors.map(({ file }) => file),
    ...known.map(({ test }) => test.file),
  ]);
  const errors = distinct(failuresOf({ ...originals, tests: [] })).filter(
    ({ file }) => !accountedFor.has(file),
  );
  // An error that kept tests from running is already told by those tests.
  return known.some(({ how }) => how === 'unrun')
    ? []
    : errors.map((test) => ({ test, how: 'fails' }));
}

/** The same test file gave other names in its second run, so they hold a date, a random value or something from the source. */
function generatedNames(
  baseline: TestReport,
  originals: TestReport,
): (test: TestResult) => boolean {
  const [first, second] = [
    new Set(baseline.tests.map(testKey)),
    new Set(originals.tests.map(testKey)),
  ];
  const files = new Set(
    baseline.tests.filter((test) => !second.has(testKey(test))).map(({ file }) => file),
  );
  return (test) => files.has(test.file) && !(first.has(testKey(test)) && second.has(testKey(test)));
}

/** The tests that `counts` in one run and no longer in the other. One with a generated name may come back under a new name. */
function lost(
  from: TestReport,
  to: TestReport,
  counts: (test: TestResult) => boolean,
  isGenerated: (test: TestResult) => boolean,
): TestResult[] {
  const [namesBefore, namesAfter] = [
    new Set(from.tests.map(testKey)),
    new Set(to.tests.map(testKey)),
  ];
  const gone = without(from.tests.filter(counts), to.tests.filter(counts), testKey);
  const mayBeRenamed = (test: TestResult): boolean =>
    isGenerated(test) && !namesAfter.has(testKey(test));
  const newNames = to.tests.filter((test) => counts(test) && !namesBefore.has(testKey(test)));
  return [
    ...gone.filter((test) => !mayBeRenamed(test)),
    ...without(gone.filter(mayBeRenamed), newNames, ({ file }) => file),
  ];
}
