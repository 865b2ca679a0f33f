// The tests that a feature brings: they pass now and in a copy, and on the old source they fail in
// any way, or cannot even be loaded.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import type { Flip } from './change-run';
import { pathsOf, testSideChanges } from './changes';
import { whyEmpty } from './old-failures';
import type { ProofInputs } from './proof-inputs';
import { distinct, hasFailed, keysOf, passingKeys, selectionOf } from './reports';
import { evidenceFor, flakyKeys, isReusable, requestFor } from './requests';

export type NewTests =
  | { kind: 'needs'; request: EvidenceRequest }
  | { kind: 'none'; evidence: Evidence[] }
  | { kind: 'control-fails'; tests: TestResult[]; control: Evidence }
  | ({ kind: 'flip' } & Flip);

interface Wanted {
  /** Only tests that have a new name of their own, and fail for naming something new. */
  namesSomethingNew: boolean;
}

export function findNewTests(state: RunState, inputs: ProofInputs, wanted: Wanted): NewTests {
  const { suite, baseline, comparison } = inputs;
  const flaky = flakyKeys(state, suite);
  const passingNow = passingKeys(suite.report);
  const passing = distinct(suite.report.tests).filter(
    (test) => passingNow.has(testKey(test)) && !flaky.has(testKey(test)),
  );
  const passedAtBase = passingKeys(baseline.report);
  const isNew = (test: TestResult): boolean => !passedAtBase.has(testKey(test));
  const changedFiles = new Set(pathsOf(testSideChanges(comparison)));
  const touched = passing.filter((test) => isNew(test) || changedFiles.has(test.file));
  if (touched.length === 0) return { kind: 'none', evidence: [] };

  const oldRun = requestFor(state, 'old-source', comparison.oldSource, selectionOf(touched));
  const old = evidenceFor(state, oldRun);
  if (!old) return { kind: 'needs', request: oldRun };
  const failing = touched.filter((test) => failsOn(old, test, inputs, wanted));

  // An old test that only shares a file with a new import has not been shown to be about the change.
  const failedItself = keysOf(old.report.tests.filter(hasFailed));
  const own = failing.filter(
    (test) => isNew(test) || (!wanted.namesSomethingNew && failedItself.has(testKey(test))),
  );
  const extendsOldTests = !wanted.namesSomethingNew && !touched.some(isNew) && own.length === 0;
  const unextended = comparison.testEdits?.askingNothingNew ?? [];
  const candidates = extendsOldTests
    ? failing.filter(({ file }) => !unextended.includes(file))
    : own;
  if (candidates.length === 0) return { kind: 'none', evidence: [old] };
  return withControl(state, candidates, old);
}

function failsOn(old: Evidence, test: TestResult, inputs: ProofInputs, wanted: Wanted): boolean {
  const { ending, tests } = old.report;
  if (ending !== 'exited' && ending !== 'timeout') return false;
  const results = tests.filter((result) => testKey(result) === testKey(test));
  if (results.length === 0) return true;
  return results.filter(hasFailed).some((result) => {
    const emptiness = whyEmpty(result, inputs.comparison);
    if (emptiness === undefined) return !wanted.namesSomethingNew;
    return emptiness === 'load' || emptiness === 'missing-symbol';
  });
}

/** The tests may depend on files that run before them, so the whole suite is tried too. */
function withControl(state: RunState, candidates: TestResult[], old: Evidence): NewTests {
  let failed: NewTests = { kind: 'none', evidence: [old] };
  for (const only of [selectionOf(candidates), undefined]) {
    const request = requestFor(state, 'control', state.snapshot, only);
    const control = evidenceFor(state, request);
    if (!control) return { kind: 'needs', request };
    const passing = passingKeys(control.report);
    const tests = candidates.filter((test) => passing.has(testKey(test)));
    if (isReusable(control.report) && tests.length > 0) {
      return { kind: 'flip', tests, evidence: [old, control] };
    }
    failed = { kind: 'control-fails', tests: candidates, control };
  }
  return failed;
}
