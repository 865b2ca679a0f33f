import type { Action, RunState } from '../domain/state';
import { listedNames } from '../util/wording';
import type { Outcome, Rule } from './rule';

/** No write or command is under way, or was cut off before its result was recorded. */
export const noUnknownActions: Rule = {
  id: 'no-unknown-actions',
  title: 'No outcome is unknown',
  judge,
};

function judge(state: RunState): Outcome {
  const unknown = unknownActions(state);
  if (unknown.length > 0) {
    const names = listedNames(unknown.map(nameOf));
    return {
      status: 'fail',
      detail: `${names} did not reach its end. Only you can say whether it took effect.`,
    };
  }
  const pending = actionsWithStatus(state, 'pending');
  if (pending.length > 0) {
    return { status: 'pending', detail: `${listedNames(pending.map(nameOf))} has not ended.` };
  }
  return { status: 'pass', detail: 'Every action has a known outcome.' };
}

export function unknownActions(state: RunState): Action[] {
  return actionsWithStatus(state, 'unknown');
}

function actionsWithStatus({ actions }: RunState, wanted: Action['status']): Action[] {
  return [...actions.values()].filter(({ status }) => status === wanted);
}

function nameOf({ call, intent }: Action): string {
  if (intent?.command !== undefined) return intent.command;
  const path = intent?.planned?.[0]?.path ?? '';
  return `${call.name} ${path}`;
}
