import {
  diffInScope,
  evidenceCurrent,
  noShortcuts,
  noUnknownActions,
  proofOfChange,
  type Rule,
  testsIntact,
  testsPass,
} from '../checks';
import { PROOF_CHECK } from '../domain/checks';

/** The checks that hold for every kind of change, around the proof that is the kind's own. */
export function checklistWith(proof: Pick<Rule, 'title' | 'judge'>): Rule[] {
  return [
    testsPass,
    { id: PROOF_CHECK, title: proof.title, judge: proofOfChange(proof.judge) },
    testsIntact,
    noShortcuts,
    diffInScope,
    evidenceCurrent,
    noUnknownActions,
  ];
}
