// A test that passed at the base may fail by chance. It is run once more before the change is blamed.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { hasFailed, isSlow, keysOf, selectionOf } from './reports';
import { evidenceFor, isReusable } from './requests';

/** The run to make before these failures count. A repeat takes the place of the first run. */
export function runBeforeBlame(
  state: RunState,
  { request, report }: Evidence,
  failures: TestResult[],
): EvidenceRequest | undefined {
  if (request.isRepeat || failures.length === 0 || !isReusable(report)) return undefined;
  const repeat = { ...request, isRepeat: true };
  const only = selectionOf(failures);
  if (request.only || !only || !isSlow(report)) return repeat;

  // Passing alone clears no test, since the change may break it by way of the others.
  const narrowed = { ...request, only };
  const alone = evidenceFor(state, narrowed);
  if (!alone) return narrowed;
  const failingAlone = keysOf(alone.report.tests.filter(hasFailed));
  return failures.some((test) => failingAlone.has(testKey(test))) ? undefined : repeat;
}
