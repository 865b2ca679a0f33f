// A test proves a change when it passes in the workspace, and in a scratch copy it fails on the
// old source, passes on the new (the control), and fails on the old source again.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { pathsOf, testSideChanges } from './changes';
import { evidenceWithin, hangLimitMs, proofByStop, secondRunOf } from './hangs';
import { realFailures } from './old-failures';
import type { ProofInputs } from './proof-inputs';
import {
  failuresOf,
  filesOf,
  hasFailed,
  hasPassed,
  isSlow,
  isWorthNaming,
  keysOf,
  passingKeys,
  selectionByName,
  selectionOf,
  without,
} from './reports';
import { evidenceFor, flakyKeys, isReusable, requestFor } from './requests';

/** Tests carry the failure that they had on the old source. */
export type Proof =
  | { kind: 'needs'; request: EvidenceRequest }
  | { kind: 'nothing-fails'; old: Evidence }
  | { kind: 'control-fails'; tests: TestResult[]; control: Evidence }
  | { kind: 'fails-only-once'; tests: TestResult[]; again: Evidence }
  | { kind: 'proven'; tests: TestResult[]; evidence: Evidence[] };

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
const TYPE_ERROR = /\bTS\d{4,5}\b/;

export function findProof(state: RunState, inputs: ProofInputs): Proof {
  const quick = proofByNewTests(state, inputs);
  if (quick?.kind === 'proven' || quick?.kind === 'needs') return quick;

  const proof = findProofFrom(state, inputs, narrowestFirstRun(state, inputs));
  const retry = proof.kind === 'nothing-fails' && runThatMayLoad(state, inputs, proof.old);
  if (!retry) return proof;
  const second = findProofFrom(state, inputs, retry);
  return second.kind === 'proven' || second.kind === 'needs' ? second : proof;
}

/** Where a slow suite has only gained tests, those that passed at the base can prove nothing. */
function proofByNewTests(state: RunState, inputs: ProofInputs): Proof | undefined {
  const { suite, baseline, comparison } = inputs;
  if (!comparison.testEdits?.onlyAdds) return undefined;
  if (comparison.oldSource === state.base) return undefined;
  const passedAtBase = baseline.report.tests.filter(hasPassed);
  const fresh = without(suite.report.tests.filter(hasPassed), passedAtBase);
  const only = selectionByName(fresh);
  if (!only || !isWorthNaming(fresh, suite.report)) return undefined;
  const firstRun = { ...oldSourceRun(state, inputs, comparison.oldSource), only };
  return attemptProof(state, inputs, { firstRun, laterRuns: 'failing-tests' });
}

/** One new import, or one type error, must not hide the other tests of a file. */
function runThatMayLoad(
  state: RunState,
  inputs: ProofInputs,
  { report }: Evidence,
): EvidenceRequest | undefined {
  const unloaded = failuresOf(report).filter(({ failure }) => failure?.kind === 'load');
  const { oldSource, oldSourceWithAdded } = inputs.comparison;
  const hasTypeErrors = TYPE_ERROR.test(report.output) && report.exitCode !== 0;
  if (!hasTypeErrors && (unloaded.length === 0 || !oldSourceWithAdded)) return undefined;
  const request = oldSourceRun(state, inputs, oldSourceWithAdded ?? oldSource);
  return hasTypeErrors ? { ...request, ignoresTypeErrors: true } : request;
}

/** Looks in as few test files as could hold a proof, and in all only if that might show more. */
function findProofFrom(state: RunState, inputs: ProofInputs, firstRun: EvidenceRequest): Proof {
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
  if (!report || !firstRun.only || !isSlow(report)) return false;
  return report.tests.filter(hasFailed).length * 2 <= report.tests.length;
}

function attemptProof(state: RunState, inputs: ProofInputs, attempt: Attempt): Proof {
  const { suite, comparison } = inputs;
  const { firstRun, laterRuns } = attempt;
  const old = evidenceWithin(state, firstRun);
  if (!old) return { kind: 'needs', request: firstRun };
  const passingNow = passingKeys(suite.report);
  const flaky = flakyKeys(state, suite);
  const candidates = realFailures(old, inputs)
    .filter((test) => passingNow.has(testKey(test)))
    .filter((test) => !flaky.has(testKey(test)));
  if (candidates.length === 0) {
    const proof = proofByStop(state, inputs, old) ?? { kind: 'nothing-fails', old };
    if (proof.kind === 'proven' || proof.kind === 'needs') return proof;
    // It was no hang, so the run gets all the time that there is.
    const unhurried = { ...firstRun, timeLimitMs: undefined };
    return evidenceWithin(state, unhurried) ? proof : { kind: 'needs', request: unhurried };
  }

  const only = SELECTIONS[laterRuns](candidates);
  const controlRun = requestFor(state, 'control', comparison.snapshot, only);
  const control = evidenceFor(state, controlRun);
  if (!control) return { kind: 'needs', request: controlRun };
  const passingInCopy = passingKeys(control.report);
  const controlled = candidates.filter((test) => passingInCopy.has(testKey(test)));
  if (!isReusable(control.report) || controlled.length === 0) {
    return { kind: 'control-fails', tests: candidates, control };
  }

  const secondRun = secondRunOf(state, old, only);
  const again = evidenceFor(state, secondRun);
  if (!again) return { kind: 'needs', request: secondRun };
  const failingAgain = keysOf(realFailures(again, inputs));
  const proving = controlled.filter((test) => failingAgain.has(testKey(test)));
  if (proving.length === 0) return { kind: 'fails-only-once', tests: controlled, again };

  return { kind: 'proven', tests: proving, evidence: [old, control, again] };
}

function narrowestFirstRun(state: RunState, inputs: ProofInputs): EvidenceRequest {
  const { baseline, comparison } = inputs;
  const testsAreUnchanged = comparison.oldSource === state.base;
  const nothingWasInstalled = baseline.request.environment === state.environment.key;
  if (testsAreUnchanged && nothingWasInstalled) return baseline.request;
  return oldSourceRun(state, inputs, comparison.oldSource);
}

function oldSourceRun(state: RunState, inputs: ProofInputs, snapshot: string): EvidenceRequest {
  const finished = [inputs.suite.report, inputs.baseline.report].filter(isReusable);
  const timeLimitMs = hangLimitMs(Math.max(...finished.map(({ durationMs }) => durationMs)));
  return { ...requestFor(state, 'old-source', snapshot, likelyFiles(inputs)), timeLimitMs };
}

/** The test files that changed, and those that the base failed in or never reached. */
function likelyFiles({ suite, baseline, comparison }: ProofInputs): TestSelection | undefined {
  const changed = testSideChanges(comparison).map(({ path }) => ({ file: path }));
  const passingNow = passingKeys(suite.report);
  const mended = failuresOf(baseline.report).filter(
    (test) => passingNow.has(testKey(test)) || test.failure?.kind === 'load',
  );
  const testFiles = filesOf(suite.report.tests);
  const endedEarly = baseline.report.gap !== undefined;
  const unreached = endedEarly ? without(suite.report.tests, baseline.report.tests) : [];
  return selectionOf(
    [...changed, ...mended, ...unreached].filter(({ file }) => testFiles.has(file)),
  );
}

/** A changed helper or fixture can make a test fail in any file. */
function changesSharedTestFile({ suite, comparison }: ProofInputs): boolean {
  const testFiles = filesOf(suite.report.tests);
  return pathsOf(testSideChanges(comparison)).some((path) => !testFiles.has(path));
}
