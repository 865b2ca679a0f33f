import type { RunResult } from '../../../core/domain/result';
import type { RunState } from '../../../core/domain/state';
import { presentTurns } from '../../../core/session';
import type { PlanView } from '../../../protocol';

/** The text is never cut, since the user sends it back as they have edited it. */
export function planOf(state: RunState, { plan }: RunResult): PlanView | null {
  if (!plan) return null;
  return { key: planKeyOf(state), text: plan.text, kind: plan.kind, scope: plan.scope.join(', ') };
}

export function planKeyOf(state: RunState): string {
  return `${state.id} ${presentTurns(state).at(-1)?.number}`;
}
