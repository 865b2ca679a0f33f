// A base whose run ended early says nothing of the tests that it never reached. If the new source
// skips one of them, only a run of that test at the base shows whether it was always skipped.
import type { RunState } from '../domain/state';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { isAdded, pathsOf } from './changes';
import { hangLimitMs } from './hangs';
import { hasStopped } from './old-failures';
import type { ProofInputs } from './proof-inputs';
import { keysOf, selectionByName, skippedIn, without } from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';

/** The base's report with those tests, or the outcome of a check that waits for them. */
export function completedBaseline(
  state: RunState,
  { suite, baseline, comparison }: ProofInputs,
  originals: TestReport,
): TestReport | Outcome {
  const base = baseline.report;
  if (base.gap === undefined) return base;
  const reached = keysOf(base.tests);
  const addedFiles = new Set(pathsOf(comparison.changes.filter(isAdded)));
  const unreached = skippedIn(originals).filter(
    (test) => !reached.has(testKey(test)) && !addedFiles.has(test.file),
  );
  const only = selectionByName(unreached);
  if (!only) return base;

  const timeLimitMs = base.ending === 'timeout' ? hangLimitMs(suite.report.durationMs) : undefined;
  const request = { ...requestFor(state, 'baseline', state.base, only), timeLimitMs };
  const run = evidenceFor(state, request);
  if (!run) return awaiting(state, request);
  const wanted = keysOf(unreached);
  const found = run.report.tests.filter((test) => wanted.has(testKey(test)));
  // A test that hangs or exits there was not skipped.
  const wasStopped = hasStopped(run.report) && run.report.errors.length === 0;
  const stopped = wasStopped ? without(unreached, found) : [];
  const failed = stopped.map((test): TestResult => ({ ...test, status: 'failed' }));
  return { ...base, tests: [...base.tests, ...found, ...failed] };
}
