import { extraChecks, withCircumstances } from '../checks';
import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { kindOf } from './kinds';

/** The checklist, as a pure function of the state. A check that lacks a run says which it `needs`. */
export function judge(state: RunState): Check[] {
  const rules = [...kindOf(state).checks, ...extraChecks(state)];
  const checks: Check[] = [];
  for (const { judge: outcomeOf, ...name } of rules) {
    checks.push(withCircumstances({ ...name, ...outcomeOf(state, checks) }));
  }
  return checks;
}
