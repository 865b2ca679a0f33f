import {
  comparisonOf,
  extraChecks,
  secondOpinionChecks,
  strengthChecks,
  withCircumstances,
} from '../checks';
import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { isPlanning } from '../state';
import type { ChangeKind } from './kind';
import { DEFAULT_KIND, kindNamed, KINDS } from './kinds';
import {
  isKnownByFiles,
  isRefused,
  kindToOffer,
  proofIn,
  usesSomethingNew,
  withOffer,
} from './offer';

export interface Judgement {
  kind: ChangeKind;
  checks: Check[];
  /** Where the proof is refused: the kind that would fit the change. */
  offer?: ChangeKind;
}

/** The checklist, as a pure function of the state. A check that lacks a run says which it `needs`. */
export function judge(state: RunState): Check[] {
  return judgementOf(state).checks;
}

/** The kind that the user named, or that stands in for it. */
export function kindOf(state: RunState): ChangeKind {
  return isKindOpen(state) ? firstProven(state).kind : kindNamed(state.options.kind);
}

export function judgementOf(state: RunState): Judgement {
  if (state.mode === 'ask') return { kind: DEFAULT_KIND, checks: [] };
  if (isPlanning(state)) return { kind: kindNamed(state.options.kind), checks: [] };
  const { kind, checks } = isKindOpen(state)
    ? firstProven(state)
    : judgeAs(kindNamed(state.options.kind), state);
  const offer = kindToOffer(state, {
    kind,
    proof: proofIn(checks),
    proofAs: (other) => proofIn(judgeAs(other, state).checks),
  });
  return offer ? { kind, checks: withOffer(checks, offer), offer } : { kind, checks };
}

/** A task claims to be a fix unless the user says otherwise. A `check` claims nothing. */
function isKindOpen({ mode, options }: RunState): boolean {
  return mode === 'check' && options.kind === undefined;
}

/** A later kind is judged only once an earlier one has failed, so no run is made for it before. */
function firstProven(state: RunState): Judgement {
  let refused: Judgement | undefined;
  for (const kind of kindsToTry(state)) {
    const judgement = judgeAs(kind, state);
    if (!isRefused(proofIn(judgement.checks))) return judgement;
    if (!refused || isNearer(kind, refused)) refused = judgement;
  }
  return refused ?? judgeAs(DEFAULT_KIND, state);
}

/** Of the kinds that are refused, the one that the change comes nearest to says what it lacks. */
function isNearer(kind: ChangeKind, earlier: Judgement): boolean {
  if (kind.name === 'feature') return usesSomethingNew(proofIn(earlier.checks));
  return isKnownByFiles(kind);
}

/** A refactoring looks the same as an untested change of behaviour, so it is never guessed. */
function kindsToTry(state: RunState): ChangeKind[] {
  const comparison = comparisonOf(state);
  if (!comparison) return [];
  return KINDS.filter((kind) => kind.name !== 'refactor' && kind.fits(comparison, state));
}

function judgeAs(kind: ChangeKind, state: RunState): Judgement {
  const rules = [
    ...kind.checks,
    ...extraChecks(state),
    ...secondOpinionChecks(state),
    ...strengthChecks(state),
  ];
  const checks: Check[] = [];
  for (const { judge: outcomeOf, ...name } of rules) {
    checks.push(withCircumstances({ ...name, ...outcomeOf(state, checks) }));
  }
  return { kind, checks };
}
