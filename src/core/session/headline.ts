import { PROOF_CHECK } from '../domain/checks';
import type { KindName } from '../domain/options';
import type { RunOutcome } from '../domain/result';
import type { RunState } from '../domain/state';
import { type Judgement, kindNamed } from '../kinds';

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
  const earlier = strengthenedClaimOf(state);
  const claims = earlier ? `${earlier.words}, and then ${claim}` : claim;
  // The run as a whole may well have changed the source.
  const span = kind.name === 'tests' && state.followUps.length > 0 ? 'in the follow-up, ' : '';
  return `verified ${claims}${waiver}: ${span}${kind.measured(proof, state)}`;
}

interface Claim {
  kind: KindName;
  /** Such as "as a fix". */
  words: string;
}

/** What was verified before its tests were strengthened. It still holds. */
export function strengthenedClaimOf({ followUps, options }: RunState): Claim | undefined {
  const lastOwnClaim = followUps.findLastIndex(({ interruptedKind }) => !interruptedKind);
  const rounds = followUps.slice(lastOwnClaim + 1);
  const kind = rounds[0]?.interruptedKind;
  const outcomes = rounds.map(({ earlierOutcome }) => earlierOutcome);
  if (!kind || kind === 'tests' || options.kind !== 'tests') return undefined;
  if (outcomes.includes(undefined)) return undefined;
  const waiver = outcomes.includes('verified-with-waiver') ? ', with a waiver' : '';
  return { kind, words: `as ${kindNamed(kind).wording.noun}${waiver}` };
}
