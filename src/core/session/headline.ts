import { PROOF_CHECK } from '../domain/checks';
import type { RunOutcome } from '../domain/result';
import type { RunState } from '../domain/state';
import type { Judgement } from '../kinds';

export const LABELS: Record<RunOutcome, string> = {
  verified: 'verified',
  'verified-with-waiver': 'verified, with a waiver',
  stale: 'stale',
  untested: 'done, untested',
  answered: 'answered',
  unverified: 'not verified',
};

/** Names the claim that was judged, and what was measured of it. */
export function headlineOf(state: RunState, outcome: RunOutcome, judgement: Judgement): string {
  const { kind, checks } = judgement;
  const claim = `as ${kind.wording.noun}`;
  if (outcome === 'unverified' && state.options.kind) return `${LABELS.unverified} ${claim}`;
  if (outcome !== 'verified' && outcome !== 'verified-with-waiver') return LABELS[outcome];

  const proof = checks.find(({ id }) => id === PROOF_CHECK);
  if (proof?.status !== 'pass') return `verified ${claim}, with a waiver of its proof`;
  const waiver = outcome === 'verified-with-waiver' ? ', with a waiver' : '';
  return `verified ${claim}${waiver}: ${kind.measured(proof, state)}`;
}
