import type { Plan } from '../domain/plan';
import type { RunState } from '../domain/state';

/** The user wants a plan first, and has accepted none. */
export function isPlanning({ mode, options, plan }: RunState): boolean {
  return mode === 'fix' && options.plan === true && !plan?.accepted;
}

/** The plan that awaits the user. A kind or a scope that they have set comes before the model's. */
export function pendingPlan({ plan, options }: RunState): Plan | undefined {
  if (!plan || plan.accepted) return undefined;
  const scope = options.scope.length > 0 ? options.scope : plan.scope;
  return { text: plan.text, kind: options.kind ?? plan.kind, scope };
}
