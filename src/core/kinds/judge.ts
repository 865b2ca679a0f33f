import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { diffInScope } from '../checks/diff-in-scope';
import { evidenceCurrent } from '../checks/evidence-current';
import { extraCheck } from '../checks/extra-check';
import { fixProven } from '../checks/fix-proven';
import { noUnknownActions } from '../checks/no-unknown-actions';
import { testsIntact } from '../checks/tests-intact';
import { testsPass } from '../checks/tests-pass';

/** The checklist. It is a pure function of the state: a check that lacks a run says which one it `needs`. */
export function judge(state: RunState): Check[] {
  const suite: Check = { id: 'tests-pass', title: 'Tests pass', ...testsPass(state) };
  const proof: Check = {
    id: 'fix-proven',
    title: 'A test proves the fix',
    ...fixProven(state, suite),
  };
  const intact: Check = {
    id: 'tests-intact',
    title: 'No test was weakened',
    ...testsIntact(state, suite),
  };
  const scope: Check = {
    id: 'diff-in-scope',
    title: 'The diff is in scope',
    ...diffInScope(state),
  };
  const extras = [...new Set(state.options.extraChecks)].map((command): Check => ({
    id: `check:${command}`,
    title: command,
    ...extraCheck(state, command),
  }));
  return [
    suite,
    proof,
    intact,
    scope,
    {
      id: 'evidence-current',
      title: 'Evidence is current',
      ...evidenceCurrent(state, [suite, proof, intact, scope, ...extras]),
    },
    { id: 'no-unknown-actions', title: 'No outcome is unknown', ...noUnknownActions(state) },
    ...extras,
  ];
}
