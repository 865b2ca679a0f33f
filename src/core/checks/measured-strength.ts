import { createHash } from 'node:crypto';
import { evidenceKey } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { MeasuredStrength } from '../domain/strength';
import { originOf } from '../state';
import { requestFor } from './requests';

/** Strength spans the whole run, so that a follow-up of tests alone is measured on the source. */
export function strengthKey(state: RunState): string {
  const suite = evidenceKey(requestFor(state, 'suite', state.snapshot));
  const { source, tests } = state.options;
  const facts = JSON.stringify([originOf(state).snapshot, suite, source, tests]);
  return createHash('sha256').update(facts).digest('hex');
}

/** Of the present files. */
export function strengthOf(state: RunState): MeasuredStrength | undefined {
  return state.strengths.size > 0 ? state.strengths.get(strengthKey(state)) : undefined;
}

/** Measuring again would add nothing. */
export function isFinished({ faults, isCutShort }: MeasuredStrength): boolean {
  return !isCutShort && faults.every(({ outcome }) => outcome !== 'not-examined');
}
