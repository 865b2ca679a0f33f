// A run that hangs or crashes names no failing test. The tests that it left unfinished prove a
// change if their files get through in the control, and stop the old source a second time.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestSelection } from '../domain/tests';
import { unfinishedTests } from './old-failures';
import type { Proof } from './proof';
import type { ProofInputs } from './proof-inputs';
import { filesOf, keysOf, passingKeys, selectionByName, selectionOf, skippedIn } from './reports';
import { evidenceFor, flakyKeys, isReusable, requestFor } from './requests';
import { writtenTargets } from './targets';

const HANG = { timesControl: 10, leastMs: 5000 };
/** Where the command's own limit comes first, a run that is less slow than this is only slow. */
const LEAST_TIMES_CONTROL = 3;

/** How long the old source may take for what the new does in this time. */
export function hangLimitMs(durationMs: number): number {
  return Math.max(HANG.leastMs, durationMs * HANG.timesControl);
}

/** Undefined too if it timed out under a shorter limit than this request has. */
export function evidenceWithin(state: RunState, request: EvidenceRequest): Evidence | undefined {
  const evidence = evidenceFor(state, request);
  if (evidence?.report.ending !== 'timeout') return evidence;
  const hadLessTime = limitOf(state, evidence.request) < limitOf(state, request);
  return hadLessTime ? undefined : evidence;
}

function limitOf({ options }: RunState, { timeLimitMs = Infinity }: EvidenceRequest): number {
  return Math.min(timeLimitMs, options.commandTimeoutSeconds * 1000);
}

/** On the same old source as the first. */
export function secondRunOf(
  state: RunState,
  { request }: Evidence,
  only: TestSelection | undefined,
): EvidenceRequest {
  const { snapshot, ignoresTypeErrors } = request;
  return { ...requestFor(state, 'old-source-again', snapshot, only), ignoresTypeErrors };
}

/** Undefined if the old source did not stop for want of the change. */
export function proofByStop(
  state: RunState,
  inputs: ProofInputs,
  old: Evidence,
): Proof | undefined {
  const flaky = flakyKeys(state, inputs.suite);
  const unfinished = unfinishedTests(old, inputs).filter((test) => !flaky.has(testKey(test)));
  // A target must not prove by standing behind another test that hangs.
  const targets = writtenTargets(state, inputs, unfinished);
  const tests = targets.length > 0 ? targets : unfinished;
  if (tests.length === 0) return undefined;
  // Nor may any test prove by standing behind one that is skipped now.
  const files = filesOf(tests);
  const hasSkips = skippedIn(inputs.suite.report).some(({ file }) => files.has(file));
  const only = targets.length > 0 || hasSkips ? selectionByName(tests) : selectionOf(tests);

  const controlRun = requestFor(state, 'control', inputs.comparison.snapshot, only);
  const control = evidenceFor(state, controlRun);
  if (!control) return { kind: 'needs', request: controlRun };
  const passing = passingKeys(control.report);
  const getsThrough = isReusable(control.report) && control.report.gap === undefined;
  if (!getsThrough || !tests.every((test) => passing.has(testKey(test)))) {
    return { kind: 'control-fails', tests, control };
  }

  const { durationMs } = control.report;
  const timeLimitMs = hangLimitMs(durationMs);
  const secondRun = { ...secondRunOf(state, old, only), timeLimitMs };
  const isOnlySlow = limitOf(state, secondRun) < durationMs * LEAST_TIMES_CONTROL;
  if (old.report.ending === 'timeout' && isOnlySlow) return undefined;
  const again = evidenceWithin(state, secondRun);
  if (!again) return { kind: 'needs', request: secondRun };
  const stoppedAgain = keysOf(unfinishedTests(again, inputs));
  const proving = tests.filter((test) => stoppedAgain.has(testKey(test)));
  if (proving.length === 0 || again.report.ending !== old.report.ending) {
    return { kind: 'fails-only-once', tests, again };
  }
  return { kind: 'proven', tests: proving, evidence: [old, control, again] };
}
