import type { RunResult } from '../core/domain/session';

export const EXIT = { verified: 0, unverified: 1, usage: 2, cancelled: 130 } as const;

export function exitStatusOf({ verdict, stopReason }: RunResult): number {
  return stopReason === 'cancelled' ? EXIT.cancelled : EXIT[verdict];
}
