import type { RunResult } from '../core/domain/result';

export const EXIT = { success: 0, failure: 1, usage: 2, cancelled: 130 } as const;

export function exitStatusOf({ verdict, stopReason }: RunResult): number {
  if (stopReason === 'cancelled') return EXIT.cancelled;
  return verdict === 'verified' ? EXIT.success : EXIT.failure;
}
