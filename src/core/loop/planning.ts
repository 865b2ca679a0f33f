import type { Stop } from '../domain/events';
import type { Recorder } from '../domain/ports';
import { kindOf } from '../kinds';
import { withoutThoughts } from '../models';
import { PLAN_STOP } from '../tools';

/** A model that writes its plan as plain text has proposed it, on the terms that the run has. */
export function proposeAsPlan(log: Recorder, text: string): Stop | undefined {
  if (log.state.unread) return undefined;
  const plan = { text: withoutThoughts(text).trim(), kind: kindOf(log.state).name, scope: [] };
  log.record({ type: 'plan-proposed', plan });
  return PLAN_STOP;
}
