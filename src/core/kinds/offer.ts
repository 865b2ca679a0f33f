// Which kind to offer for a change whose own kind was refused. An offer makes no run.
import { comparisonOf } from '../checks';
import { failsInStageAtBase } from '../checks/repair-proven';
import { changesProduct } from '../checks/shapes';
import { type Check, PROOF_CHECK } from '../domain/checks';
import type { KindName } from '../domain/options';
import type { RunState } from '../domain/state';
import type { ChangeKind } from './kind';
import { KINDS } from './kinds';

/** The files alone say that a change is of one of these, and no change is of two. */
const KNOWN_BY_FILES: readonly KindName[] = ['tests', 'docs', 'dependencies'];

interface Refusal {
  kind: ChangeKind;
  proof: Check | undefined;
  /** The proof of another kind, by the runs in hand. */
  proofAs: (kind: ChangeKind) => Check | undefined;
}

export function proofIn(checks: readonly Check[]): Check | undefined {
  return checks.find(({ id }) => id === PROOF_CHECK);
}

export function isRefused(proof: Check | undefined): boolean {
  return proof?.status === 'fail' || proof?.status === 'unavailable';
}

export function isKnownByFiles({ name }: ChangeKind): boolean {
  return KNOWN_BY_FILES.includes(name);
}

/** The tests fail on the old source for want of something that the change adds. */
export function usesSomethingNew(proof: Check | undefined): boolean {
  const kinds = proof?.tests?.map(({ failure }) => failure?.kind) ?? [];
  return kinds.includes('load') || kinds.includes('missing-symbol');
}

export function kindToOffer(state: RunState, refusal: Refusal): ChangeKind | undefined {
  const comparison = comparisonOf(state);
  // Without a finding, the obstacle is one that no kind gets past.
  if (!comparison || !isRefused(refusal.proof) || !refusal.proof?.findings) return undefined;
  const fitting = KINDS.filter((kind) => kind !== refusal.kind && kind.fits(comparison, state));
  const known = fitting.find(isKnownByFiles);
  if (known) return known;
  const lacksSomethingElse = isKnownByFiles(refusal.kind) && refusal.kind.fits(comparison, state);
  // A proof that cannot be made here says nothing against the kind.
  const isUndecided = refusal.proof.status === 'unavailable';
  if (lacksSomethingElse || isUndecided || !changesProduct(comparison)) return undefined;

  const changesTests = comparison.changes.some(({ inTests }) => inTests);
  for (const name of likelyKinds(state, refusal, changesTests)) {
    const kind = fitting.find((each) => each.name === name);
    if (kind && refusal.proofAs(kind)?.status !== 'fail') return kind;
  }
  return undefined;
}

/** For changed code, the likeliest first. */
function likelyKinds(state: RunState, { kind, proof }: Refusal, changesTests: boolean): KindName[] {
  const likely: KindName[] = [];
  if (failsInStageAtBase(state)) likely.push('repair');
  if (changesTests) likely.push('fix');
  if (changesTests && (kind.name !== 'fix' || usesSomethingNew(proof))) likely.push('feature');
  return [...likely, 'refactor', 'fix'];
}

/** Tells the user and the model alike which kind would fit. */
export function withOffer(checks: Check[], offer: ChangeKind): Check[] {
  const sentence =
    offer.name === 'refactor'
      ? 'If it changes no behaviour, the kind `refactor` fits it.'
      : `The kind \`${offer.name}\` fits this change.`;
  return checks.map((check) =>
    check.id === PROOF_CHECK ? { ...check, detail: `${check.detail} ${sentence}` } : check,
  );
}
