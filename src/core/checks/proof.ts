// A test proves a change when it passes in the workspace, and in a scratch copy it fails on the
// old source, passes on the new (the control), and fails on the old source again.
import type { Comparison, Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { pathsOf, testSideChanges } from './changes';
import type { ProofInputs } from './proof-inputs';
import {
  distinct,
  failuresOf,
  filesOf,
  hasFailed,
  keysOf,
  passingKeys,
  selectionByName,
  selectionOf,
} from './reports';
import { evidenceFor, flakyKeys, isReusable, requestFor } from './requests';

/** Tests carry the failure that they had on the old source. */
export type Proof =
  | { kind: 'needs'; request: EvidenceRequest }
  | { kind: 'nothing-fails'; old: Evidence }
  | { kind: 'control-fails'; tests: TestResult[]; control: Evidence }
  | { kind: 'fails-only-once'; tests: TestResult[]; again: Evidence }
  | { kind: 'proven'; tests: TestResult[]; evidence: Evidence[] };

/** Why a failure on the old source would be there whether or not the change does anything. */
export type EmptyFailure = 'load' | 'missing-symbol' | 'source-search';

interface Attempt {
  firstRun: EvidenceRequest;
  /** What the control and the second run on the old source cover. */
  laterRuns: keyof typeof SELECTIONS;
}

const SELECTIONS = {
  'failing-tests': selectionByName,
  'failing-files': selectionOf,
  'whole-suite': () => undefined,
};
/** Below this, running less of a file saves less than a second attempt would cost. */
const SLOW_RUN_MS = 5000;

/** Looks in as few test files as could hold a proof, and in all only if that might show more. */
export function findProof(state: RunState, inputs: ProofInputs): Proof {
  const firstRun = narrowestFirstRun(state, inputs);
  const laterRuns = isWorthNarrowing(state, firstRun) ? 'failing-tests' : 'failing-files';
  let proof = attemptProof(state, inputs, { firstRun, laterRuns });
  // Alone, a test may pass for lack of what the others leave behind, or because it is flaky.
  const passesAlone = proof.kind === 'fails-only-once' && laterRuns === 'failing-tests';
  if (proof.kind === 'control-fails' && laterRuns === 'failing-tests') {
    proof = attemptProof(state, inputs, { firstRun, laterRuns: 'failing-files' });
  }

  const wholeSuite = { ...firstRun, only: undefined };
  if (proof.kind === 'control-fails' || passesAlone) {
    // The tests may depend on files that run before them. This attempt needs two new failures.
    return attemptProof(state, inputs, { firstRun: wholeSuite, laterRuns: 'whole-suite' });
  }
  if (proof.kind === 'nothing-fails' && firstRun.only && changesSharedTestFile(inputs)) {
    return attemptProof(state, inputs, { firstRun: wholeSuite, laterRuns: 'failing-files' });
  }
  return proof;
}

/** Whether the first run was slow, and most of its tests passed. */
function isWorthNarrowing(state: RunState, firstRun: EvidenceRequest): boolean {
  const report = evidenceFor(state, firstRun)?.report;
  if (!report || !firstRun.only || report.durationMs < SLOW_RUN_MS) return false;
  return report.tests.filter(hasFailed).length * 2 <= report.tests.length;
}

function attemptProof(
  state: RunState,
  { suite, comparison }: ProofInputs,
  { firstRun, laterRuns }: Attempt,
): Proof {
  const old = evidenceFor(state, firstRun);
  if (!old) return { kind: 'needs', request: firstRun };
  const passingNow = passingKeys(suite.report);
  const flaky = flakyKeys(state, suite);
  const candidates = realFailures(old, comparison)
    .filter((test) => passingNow.has(testKey(test)))
    .filter((test) => !flaky.has(testKey(test)));
  if (candidates.length === 0) return { kind: 'nothing-fails', old };

  const only = SELECTIONS[laterRuns](candidates);
  const controlRun = requestFor(state, 'control', comparison.snapshot, only);
  const control = evidenceFor(state, controlRun);
  if (!control) return { kind: 'needs', request: controlRun };
  const passingInCopy = passingKeys(control.report);
  const controlled = candidates.filter((test) => passingInCopy.has(testKey(test)));
  if (!isReusable(control.report) || controlled.length === 0) {
    return { kind: 'control-fails', tests: candidates, control };
  }

  const secondRun = requestFor(state, 'old-source-again', comparison.oldSource, only);
  const again = evidenceFor(state, secondRun);
  if (!again) return { kind: 'needs', request: secondRun };
  const failingAgain = keysOf(realFailures(again, comparison));
  const proving = controlled.filter((test) => failingAgain.has(testKey(test)));
  if (proving.length === 0) return { kind: 'fails-only-once', tests: controlled, again };

  return { kind: 'proven', tests: proving, evidence: [old, control, again] };
}

function narrowestFirstRun(state: RunState, inputs: ProofInputs): EvidenceRequest {
  const { baseline, comparison } = inputs;
  const testsAreUnchanged = comparison.oldSource === state.base;
  const nothingWasInstalled = baseline.request.environment === state.environment.key;
  if (testsAreUnchanged && nothingWasInstalled) return baseline.request;
  return requestFor(state, 'old-source', comparison.oldSource, likelyFiles(inputs));
}

/** The test files that changed, and those with a failure at the base that may be gone. */
function likelyFiles({ suite, baseline, comparison }: ProofInputs): TestSelection | undefined {
  const changed = testSideChanges(comparison).map(({ path }) => ({ file: path }));
  const passingNow = passingKeys(suite.report);
  const mended = failuresOf(baseline.report).filter(
    (test) => passingNow.has(testKey(test)) || test.failure?.kind === 'load',
  );
  const testFiles = filesOf(suite.report.tests);
  return selectionOf([...changed, ...mended].filter(({ file }) => testFiles.has(file)));
}

/** A changed helper or fixture can make a test fail in any file. */
function changesSharedTestFile({ suite, comparison }: ProofInputs): boolean {
  const testFiles = filesOf(suite.report.tests);
  return pathsOf(testSideChanges(comparison)).some((path) => !testFiles.has(path));
}

/** The failures that show how the old source behaves. */
function realFailures({ report }: Evidence, comparison: Comparison): TestResult[] {
  if (!isReusable(report)) return [];
  const failures = report.tests.filter((test) => hasFailed(test) && test.failure !== undefined);
  return distinct(failures.filter((test) => whyEmpty(test, comparison) === undefined));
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
