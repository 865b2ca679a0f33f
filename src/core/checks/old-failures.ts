// Which failures on the old source show how it behaves, and which would be there for any change.
import type { Comparison, Evidence } from '../domain/evidence';
import { testKey, type TestFailure, type TestReport, type TestResult } from '../domain/tests';
import { isAdded, pathsOf, testSideChanges } from './changes';
import type { ProofInputs } from './proof-inputs';
import { distinct, failuresOf, hasFailed, hasPassed, keysOf, passingKeys } from './reports';
import { isReusable } from './requests';

/** Why a failure on the old source would be there whether or not the change does anything. */
export type EmptyFailure = 'load' | 'missing-symbol' | 'source-search';

/** What code says when it lacks a name, in whichever file that happens. */
const LACKS_A_NAME =
  /is not (a function|a constructor|defined)|of undefined|has no attribute|ImportError|unexpected keyword|positional argument/;

/** Each carries the failure that it had. */
export function realFailures(old: Evidence, inputs: ProofInputs): TestResult[] {
  const { request, report } = old;
  if (!isReusable(report)) return [];
  const failures = report.tests.filter(hasFailed).filter((test) => {
    if (!test.failure) return false;
    const emptiness = whyEmpty(test, inputs.comparison);
    if (emptiness) return emptiness !== 'source-search' && failsAsAtBase(test, inputs);
    // An added file may need what the change put into an old one.
    const hasAddedFiles = request.snapshot === inputs.comparison.oldSourceWithAdded;
    return !hasAddedFiles || !LACKS_A_NAME.test(test.failure.message);
  });
  return distinct([...failures, ...keptFromLoading(old, inputs)]);
}

/** What stopped a test at the base is none of the change's making, so any failure counts. */
function failsAsAtBase(test: TestResult, { baseline, comparison }: ProofInputs): boolean {
  const { failure } = test;
  if (!failure || lacksRemovedPackage(failure.message, comparison)) return false;
  return failuresOf(baseline.report).some(
    (atBase) =>
      testKey(atBase) === testKey(test) && atBase.failure?.signature === failure.signature,
  );
}

/** The base runs on what is installed now. */
export function lacksRemovedPackage(message: string, { removed = [] }: Comparison): boolean {
  const normalised = (name: string): string => name.toLowerCase().replaceAll('_', '-');
  const lacked = /(?:find (?:module|package)|No module named|resolve import) ['"]([^'"]+)/.exec(
    message,
  );
  if (!lacked?.[1] || removed.length === 0) return false;
  // A Python package need not have the name of its module.
  if (lacked[0].startsWith('No module')) return true;
  return removed.some((name) =>
    `${normalised(lacked[1] ?? '')}/`.startsWith(`${normalised(name)}/`),
  );
}

/** The tests of old files that an error of the base kept from loading, or from being compiled. */
function keptFromLoading(old: Evidence, inputs: ProofInputs): TestResult[] {
  const { baseline, comparison } = inputs;
  const errors = failuresOf({ ...old.report, tests: [] });
  const oldErrors = errors.filter((error) => failsAsAtBase(error, inputs));
  if (oldErrors.length === 0) return [];

  const added = new Set(pathsOf(comparison.changes.filter(isAdded)));
  const atBase = keysOf(baseline.report.tests);
  const stillBroken = new Set(inputs.suite.report.errors.map(({ file }) => file));
  const mended = oldErrors.filter(({ file }) => !stillBroken.has(file));
  // A compiler names the source file at fault, and stops tests in other files.
  const stopsOthers = old.report.gap !== undefined || mended.some(({ file }) => isSource(file));
  function isSource(file: string): boolean {
    return comparison.changes.some(({ path, inSource }) => path === file && inSource);
  }
  return unreported(old, inputs).flatMap((test) => {
    if (added.has(test.file) || atBase.has(testKey(test))) return [];
    const own = mended.find(({ file }) => file === test.file);
    const cause =
      own ?? (stopsOthers && errors.length === oldErrors.length ? mended[0] : undefined);
    return cause ? [{ ...test, status: 'failed' as const, failure: cause.failure }] : [];
  });
}

/** The tests that pass now, and of which a run that hung or crashed says nothing. */
export function unfinishedTests(old: Evidence, inputs: ProofInputs): TestResult[] {
  const { report } = old;
  if (!hasStopped(report)) return [];
  // A test that lacks something new may hang or crash for that reason alone.
  if (failuresOf(report).some((test) => whyEmpty(test, inputs.comparison))) return [];

  const message = report.gap ?? 'It did not end.';
  const failure: TestFailure = { kind: 'failure', message, signature: report.ending };
  const silent = unreported(old, inputs).filter(
    ({ file }) => report.ending === 'timeout' || report.crashedIn?.some((at) => !at || at === file),
  );
  const passedAtBase = passingKeys(inputs.baseline.report);
  const touched = new Set(pathsOf(testSideChanges(inputs.comparison)));
  const fresh = silent.filter((test) => !passedAtBase.has(testKey(test)));
  const suspects = fresh.length > 0 ? fresh : silent.filter(({ file }) => touched.has(file));
  return distinct(suspects).map((test) => ({ ...test, status: 'failed', failure }));
}

export function isUnfinished({ failure }: TestResult): boolean {
  return failure?.signature === 'timeout' || failure?.signature === 'exited';
}

export function hasStopped({ ending, crashedIn }: TestReport): boolean {
  return ending === 'timeout' || (ending === 'exited' && crashedIn !== undefined);
}

function unreported({ request, report }: Evidence, { suite }: ProofInputs): TestResult[] {
  const reported = keysOf(report.tests);
  const { files, names } = request.only ?? {};
  return suite.report.tests
    .filter((test) => hasPassed(test) && !reported.has(testKey(test)))
    .filter(({ file, name }) => (files?.includes(file) ?? true) && (names?.includes(name) ?? true));
}

export function whyEmpty(test: TestResult, comparison: Comparison): EmptyFailure | undefined {
  switch (test.failure?.kind) {
    case 'load':
    case 'missing-symbol':
      return test.failure.kind;
    case 'failure':
      return failsInSourceSearch(test, comparison) ? 'source-search' : undefined;
    default:
      return undefined;
  }
}

/**
 * A test that searches the source for the words of a fix fails without them, even if they do
 * nothing. In a file that did not change, such a search is the project's own rule, and counts.
 */
function failsInSourceSearch({ file, failure }: TestResult, { changes }: Comparison): boolean {
  if (failure?.location?.file !== file) return false;
  const { line } = failure.location;
  const searches = changes.find(({ path }) => path === file)?.sourceSearches ?? [];
  return searches.some(({ first, last }) => first <= line && line <= last);
}
