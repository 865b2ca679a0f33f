import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { listedNames } from '../util/wording';
import { extraChecks } from './extra-check';
import { type Outcome, suiteOf } from './requests';
import type { Rule } from './rule';

export const evidenceCurrent: Rule = {
  id: 'evidence-current',
  title: 'Evidence is current',
  judge: judgeEvidenceCurrent,
};

function judgeEvidenceCurrent(state: RunState, others: readonly Check[]): Outcome {
  if (state.unsaved.length > 0)
    return { status: 'stale', detail: `Unsaved edits in ${listedNames(state.unsaved)}.` };
  const extras = extraChecks(state).map((rule) => rule.judge(state, others));
  if ([...others, ...extras].some(({ status }) => status === 'stale'))
    return { status: 'stale', detail: 'Files changed after they were judged.' };
  if (!state.options.testCommand) return { status: 'pass', detail: 'No file has unsaved edits.' };
  if (!suiteOf(state)) return { status: 'pending', detail: 'There is no evidence yet.' };
  return {
    status: 'pass',
    detail: `The evidence is for these exact files (version ${state.snapshot.slice(0, 8)}).`,
  };
}
