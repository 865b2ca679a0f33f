import type { Session } from '../core/domain/session';
import { openRun } from '../core/session';
import type { Flags } from './flags';
import { hostFor } from './host';

/** With no id, the latest run in which a model worked on the files. */
export function openFix(flags: Flags, runId?: string): Promise<Session> {
  return openRun(hostFor(flags), { root: flags.cwd, runId, mode: 'fix', withTurns: true });
}
