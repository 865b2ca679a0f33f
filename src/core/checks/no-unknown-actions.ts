import type { Action, RunState } from '../domain/state';
import { listedNames } from '../util/wording';
import type { Outcome } from './requests';
import type { Rule } from './rule';

export function unknownActions({ actions }: RunState): Action[] {
  return [...actions.values()].filter(({ status }) => status === 'unknown');
}

export const noUnknownActions: Rule = {
  id: 'no-unknown-actions',
  title: 'No outcome is unknown',
  judge: judgeNoUnknownActions,
};

function judgeNoUnknownActions(state: RunState): Outcome {
  const names = (actions: Action[]): string =>
    listedNames(
      actions.map(
        ({ call, intent }) => intent?.command ?? `${call.name} ${intent?.planned?.[0]?.path ?? ''}`,
      ),
    );
  const unknown = unknownActions(state);
  if (unknown.length > 0)
    return {
      status: 'fail',
      detail: `${names(unknown)} did not reach its end. Only you can say whether it took effect.`,
    };
  const pending = [...state.actions.values()].filter(({ status }) => status === 'pending');
  if (pending.length > 0) return { status: 'pending', detail: `${names(pending)} has not ended.` };
  return { status: 'pass', detail: 'Every action has a known outcome.' };
}
