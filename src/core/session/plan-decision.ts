// What the user makes of a plan: they accept it, with their edits, or send it back.
import { describePlan } from '../context';
import { UsageError } from '../domain/errors';
import type { Plan } from '../domain/plan';
import type { RunResult } from '../domain/result';
import type { RunRequest } from '../domain/session';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { kindNamed } from '../kinds';
import { pendingPlan } from '../state';
import { listed } from '../util/wording';
import { resumeSteps } from './next-steps';
import { refuseOversizeText } from './options';

const SENT_BACK = 'The user sends the plan back. Propose another with propose_plan.';

/** The plan as the user has edited it. Undefined if the request says nothing of one. */
export function decidedPlan(state: RunState, request: RunRequest): Plan | undefined {
  const { plan: decision, options = {}, message = '' } = request;
  const pending = pendingPlan(state);
  if (decision && !pending) throw new UsageError('This run has no plan that awaits your answer.');
  if (!pending || (!decision?.accepted && message.trim() === '')) return undefined;

  const text = (decision?.text ?? pending.text).trim();
  if (text === '') throw new UsageError('The plan is empty. Say what the model is to do.');
  if (text !== pending.text) refuseOversizeText('The plan', text);
  return { text, kind: options.kind ?? pending.kind, scope: options.scope ?? pending.scope };
}

export function acceptPlan({ log }: RunContext, plan: Plan): void {
  const files = plan.scope.length > 0 ? `${listed(plan.scope)} and tests` : 'any file';
  const text = `You accepted the plan, as ${kindNamed(plan.kind).wording.noun} that may change ${files}.`;
  log.record({ type: 'plan-accepted', plan });
  log.record({ type: 'notice', text });
  log.record({ type: 'message', from: 'harness', text: describePlan(plan) });
}

/** The user's remark follows, and ends the wait. */
export function sendPlanBack({ log }: RunContext, plan: Plan): void {
  const isEdited = plan.text !== log.state.plan?.text;
  const text = isEdited ? `${SENT_BACK} They have edited it to:\n${plan.text}` : SENT_BACK;
  log.record({ type: 'message', from: 'harness', text, forUser: 'You sent the plan back.' });
}

/** Nothing is claimed before a plan is accepted, so there is nothing to verify. */
export function asPlanning(state: RunState, result: RunResult): RunResult {
  const plan = pendingPlan(state);
  const label = plan ? 'a plan awaits you' : 'no plan yet';
  const text = 'Accept the plan, or send it back with a remark.';
  return {
    ...result,
    verdict: 'unverified',
    outcome: 'unverified',
    kind: plan?.kind ?? result.kind,
    label,
    headline: label,
    nextSteps: plan ? [{ type: 'accept-plan', text }] : resumeSteps(state),
    plan,
  };
}
