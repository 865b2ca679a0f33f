import { PROOF_CHECK } from '../core/domain/checks';
import type { RunResult } from '../core/domain/session';

/** Only a proven change has proving tests to label its changes by. */
export function isProven({ checks }: RunResult): boolean {
  return checks.some(({ id, status }) => id === PROOF_CHECK && status === 'pass');
}
