import { PROOF_CHECK } from '../core/domain/checks';
import type { RunResult } from '../core/domain/session';

/** Only a proven fix or feature has proving tests to label its changes by. */
export function isProven({ kind, checks }: RunResult): boolean {
  if (kind !== 'fix' && kind !== 'feature') return false;
  return checks.some(({ id, status }) => id === PROOF_CHECK && status === 'pass');
}
