// What holds for the proof of every kind of change.
import type { RunState } from '../domain/state';
import { finding, unlessWaived } from './findings';
import { comparisonOf } from './requests';
import type { Outcome, Rule } from './rule';

/** It has no finding, so nothing can waive it. */
const NO_CHANGE: Outcome = {
  status: 'fail',
  detail: 'No file changed.',
  remedy: {
    action: 'Make the change that the task asks for.',
    userDecidesIf: 'there is nothing to change',
  },
};

const NO_PROOF_ASKED: Outcome = { status: 'waived', detail: 'Waived: you asked for no proof.' };

/** Puts a kind's own proof behind the two cases in which there is nothing to prove. */
export function proofOfChange(judgeProof: Rule['judge']): Rule['judge'] {
  return (state, earlier) => {
    if (comparisonOf(state)?.changes.length === 0) return NO_CHANGE;
    return state.options.noProof ? NO_PROOF_ASKED : judgeProof(state, earlier);
  };
}

interface Shortfall extends Pick<Outcome, 'detail' | 'tests' | 'evidence'> {
  action: string;
  userDecidesIf: string;
}

/** A claim that the evidence does not bear out. The user may accept it, for exactly these files. */
export function notProven(state: RunState, shortfall: Shortfall): Outcome {
  const { action, userDecidesIf, ...facts } = shortfall;
  const found = finding(state, {
    kind: 'no-proof',
    summary: facts.detail,
    files: [],
    identity: state.snapshot,
  });
  return unlessWaived({ status: 'fail', ...facts, remedy: { action, userDecidesIf } }, [found]);
}

/** As `notProven`, for the kinds that a test proves. */
export function noTestProves(
  state: RunState,
  shortfall: Omit<Shortfall, 'userDecidesIf'>,
): Outcome {
  return notProven(state, { ...shortfall, userDecidesIf: 'no test can show this change' });
}
