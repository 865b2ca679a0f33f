import { type Evidence, evidenceKey, type EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import type { ProofInputs } from './proof-inputs';
import { breakdownOf, distinct, failuresOf, hasFailed, passingKeys, selectionOf } from './reports';
import { evidenceFor, isReusable, requestFor } from './requests';

/** Tests carry the failure that they had on the old source. */
export type Proof =
  | { kind: 'needs'; request: EvidenceRequest }
  | { kind: 'proven'; tests: TestResult[]; evidence: Evidence[] }
  | { kind: 'nothing-fails'; old?: Evidence }
  | { kind: 'copy-fails'; tests: TestResult[]; control: Evidence }
  | { kind: 'not-again'; tests: TestResult[]; again: Evidence };

/** Looks in as few test files as could hold a proof, and in the whole suite only if that might show more. */
export function findProof(state: RunState, groundwork: ProofInputs): Proof {
  const { suite, baseline, comparison } = groundwork;
  const testChanges = comparison.changes.filter(({ inTests }) => inTests);
  const passing = passingKeys(suite.report);
  const filesWithTests = new Set(suite.report.tests.map(({ file }) => file));
  const mended = failuresOf(baseline.report).filter(
    (test) => passing.has(testKey(test)) || test.failure?.kind === 'load',
  );
  const suspects = [...testChanges.map(({ path }) => ({ file: path })), ...mended].filter(
    ({ file }) => filesWithTests.has(file),
  );

  const baselineServes =
    comparison.oldSource === state.base && baseline.request.environment === state.environment.key;
  const only = baselineServes ? undefined : selectionOf(suspects);
  const old = baselineServes
    ? baseline.request
    : requestFor(state, 'old-source', comparison.oldSource, only);
  const narrow = attempt(state, groundwork, old, true);

  const othersMayFail = testChanges.some(({ path }) => !filesWithTests.has(path));
  const widens =
    narrow.kind === 'copy-fails' ||
    (narrow.kind === 'nothing-fails' && only !== undefined && othersMayFail);
  if (!widens) return narrow;
  return attempt(state, groundwork, { ...old, only: undefined }, narrow.kind !== 'copy-fails');
}

/** Old source fails, new source passes in the same copy, old source fails again. */
function attempt(
  state: RunState,
  { suite, comparison }: ProofInputs,
  oldRequest: EvidenceRequest,
  narrows: boolean,
): Proof {
  const old = evidenceFor(state, oldRequest);
  if (!old) return { kind: 'needs', request: oldRequest };
  const flaky = state.flaky.get(evidenceKey(suite.request));
  const passing = passingKeys(suite.report);
  const candidates = realFailures(old).filter(
    (test) => passing.has(testKey(test)) && !flaky?.has(testKey(test)),
  );
  if (candidates.length === 0) return { kind: 'nothing-fails', old };

  const only: TestSelection | undefined = narrows ? selectionOf(candidates) : undefined;
  const controlRequest = requestFor(state, 'control', comparison.snapshot, only);
  const control = evidenceFor(state, controlRequest);
  if (!control) return { kind: 'needs', request: controlRequest };
  const passingInCopy = passingKeys(control.report);
  const controlled = isReusable(control.report)
    ? candidates.filter((test) => passingInCopy.has(testKey(test)))
    : [];
  if (controlled.length === 0) return { kind: 'copy-fails', tests: candidates, control };

  const againRequest = requestFor(state, 'old-source-again', comparison.oldSource, only);
  const again = evidenceFor(state, againRequest);
  if (!again) return { kind: 'needs', request: againRequest };
  const failingAgain = new Set(realFailures(again).map(testKey));
  const tests = controlled.filter((test) => failingAgain.has(testKey(test)));
  return tests.length > 0
    ? { kind: 'proven', tests, evidence: [old, control, again] }
    : { kind: 'not-again', tests: controlled, again };
}

/** A test that cannot load, or reaches for something new, fails on the old source whether or not the bug is fixed. */
function realFailures({ report }: Evidence): TestResult[] {
  if (breakdownOf(report) !== undefined) return [];
  return distinct(
    report.tests.filter(
      (test) =>
        hasFailed(test) && (test.failure?.kind === 'failure' || test.failure?.kind === 'snapshot'),
    ),
  );
}
