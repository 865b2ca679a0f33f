import type { RunResult } from '../core/domain/session';

/** Only a proven fix has proving tests to label its changes by. */
export function isProven({ checks }: RunResult): boolean {
  return checks.some(({ id, status }) => id === 'fix-proven' && status === 'pass');
}
