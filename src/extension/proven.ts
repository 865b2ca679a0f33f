import { isMet, PROOF_CHECK } from '../core/domain/checks';
import type { RunResult } from '../core/domain/session';

/** Only a proven fix or feature has proving tests to label its changes by. */
export function isProven({ kind, checks }: RunResult): boolean {
  if (kind !== 'fix' && kind !== 'feature') return false;
  return checks.some(({ id, status }) => id === PROOF_CHECK && status === 'pass');
}

/** A planted fault says something only where the suite passes without it. */
export function canPlantFaults({ checks, stopReason }: RunResult): boolean {
  const wasJudged = stopReason === 'finished' || stopReason === 'needs-user';
  return wasJudged && checks.some((check) => check.id === 'tests-pass' && isMet(check));
}
