import type { Comparison } from '../domain/evidence';
import { testKey, type TestReport, type TestResult, UNKNOWN_FILE } from '../domain/tests';
import { withoutSuccessors } from './renamed-tests';
import {
  distinct,
  errorsAsTests,
  filesOf,
  hasFailed,
  hasPassed,
  hasRun,
  keysOf,
  passingKeys,
  without,
} from './reports';

export interface Weakening {
  test: TestResult;
  /**
   * `fails` and `unrun` say what the test, as first written, does on the new source. `missing` and
   * `skipped` say what became of it in the present suite. These words are part of finding ids.
   */
  how: 'fails' | 'unrun' | 'missing' | 'skipped';
}

interface Runs {
  /** The original tests on the old source. */
  baseline: TestReport;
  /** The original tests on the new source. */
  originals: TestReport;
  /** The present tests on the new source. */
  suite: TestReport;
  comparison: Comparison;
}

type TestFilter = (test: TestResult) => boolean;

export function findWeakenings(runs: Runs): Weakening[] {
  const isGenerated = generatedNames(runs);
  const all = [...broken(runs, isGenerated), ...bent(runs), ...dropped(runs, isGenerated)];
  // Of two accounts of one test, the later says more.
  const byTest = new Map(all.map((weakening) => [testKey(weakening.test), weakening]));
  const weakenings = [...byTest.values()];
  return [...weakenings, ...silencedErrors(runs, weakenings)];
}

/** Passed at the base, and as first written does not pass on the new source. */
function broken({ baseline, originals }: Runs, isGenerated: TestFilter): Weakening[] {
  const failures = new Map(originals.tests.filter(hasFailed).map((test) => [testKey(test), test]));
  const noLongerPassing = lost(baseline.tests, originals.tests, { counts: hasPassed, isGenerated });
  return noLongerPassing.map((test) => {
    const failure = failures.get(testKey(test));
    return failure ? { test: failure, how: 'fails' } : { test, how: 'unrun' };
  });
}

/** Does not pass as first written, and passes as it is now. It may have failed at the base too. */
function bent({ baseline, originals, suite }: Runs): Weakening[] {
  const passingNow = passingKeys(suite);
  const failedAtBase = keysOf(baseline.tests.filter(hasFailed));
  return originals.tests
    .filter((test) => !hasPassed(test) && passingNow.has(testKey(test)))
    .filter((test) => hasFailed(test) || failedAtBase.has(testKey(test)))
    .map((test) => ({ test, how: hasFailed(test) ? 'fails' : 'unrun' }));
}

/** Ran at the base, or would run on the new source, and does not run now. */
function dropped(runs: Runs, isGenerated: TestFilter): Weakening[] {
  const { baseline, originals, suite, comparison } = runs;
  const skippedAtBase = baseline.tests.filter((test) => !hasRun(test));
  const skippedNow = keysOf(suite.tests.filter((test) => !hasRun(test)));
  const originalTests = without(originals.tests, skippedAtBase);
  // A test that fails as first written is not excused by one that took its place.
  const failing = keysOf(originals.tests.filter(hasFailed));
  return [baseline.tests, originalTests].flatMap((before) => {
    const gone = lost(before, suite.tests, { counts: hasRun, isGenerated });
    const missing = gone.filter((test) => !skippedNow.has(testKey(test)));
    const orphans = withoutSuccessors({ missing, before, now: suite.tests }, comparison);
    return gone.flatMap((test): Weakening[] => {
      if (skippedNow.has(testKey(test))) return [{ test, how: 'skipped' }];
      if (orphans.includes(test)) return [{ test, how: 'missing' }];
      const failure = failing.has(testKey(test)) && originals.tests.find(isSameAs(test));
      return failure ? [{ test: failure, how: 'fails' }] : [];
    });
  });
}

function isSameAs(test: TestResult): TestFilter {
  return (other) => testKey(other) === testKey(test);
}

/** A file that cannot load has no tests to be missed, so deleting it shows only in its error. */
function silencedErrors({ originals, suite }: Runs, known: Weakening[]): Weakening[] {
  // An error that kept tests from running is already told by those tests.
  if (known.some(({ how }) => how === 'unrun')) return [];
  const toldFiles = filesOf([...suite.errors, ...known.map(({ test }) => test)]);
  return distinct(errorsAsTests(originals))
    .filter(({ file }) => file !== UNKNOWN_FILE && !toldFiles.has(file))
    .map((test) => ({ test, how: 'fails' }));
}

/** A name that differs between two runs of one file holds a date, or a value from the source. */
function generatedNames({ baseline, originals }: Runs): TestFilter {
  const firstRun = keysOf(baseline.tests);
  const secondRun = keysOf(originals.tests);
  const isStable: TestFilter = (test) =>
    firstRun.has(testKey(test)) && secondRun.has(testKey(test));
  const unstableFiles = filesOf(baseline.tests.filter((test) => !isStable(test)));
  return (test) => unstableFiles.has(test.file) && !isStable(test);
}

/** The tests that count before and not after. A generated name may come back as another. */
function lost(
  before: TestResult[],
  after: TestResult[],
  { counts, isGenerated }: { counts: TestFilter; isGenerated: TestFilter },
): TestResult[] {
  const keysBefore = keysOf(before);
  const keysAfter = keysOf(after);
  const gone = without(before.filter(counts), after.filter(counts));
  const newcomers = after.filter((test) => counts(test) && !keysBefore.has(testKey(test)));

  const mayBeRenamed: TestFilter = (test) => isGenerated(test) && !keysAfter.has(testKey(test));
  const surelyGone = gone.filter((test) => !mayBeRenamed(test));
  const notReplaced = without(gone.filter(mayBeRenamed), newcomers, ({ file }) => file);
  return [...surelyGone, ...notReplaced];
}
