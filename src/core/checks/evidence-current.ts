import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { listedNames } from '../util/wording';
import { extraChecks } from './extra-check';
import { suiteOf } from './requests';
import type { Outcome, Rule } from './rule';

/** What was judged is what the user has now, on disk and in the editor. */
export const evidenceCurrent: Rule = {
  id: 'evidence-current',
  title: 'Evidence is current',
  judge,
};

function judge(state: RunState, earlier: readonly Check[]): Outcome {
  if (state.unsaved.length > 0) {
    return { status: 'stale', detail: `Unsaved edits in ${listedNames(state.unsaved)}.` };
  }
  // The user's own checks come last in the list, so they are not among `earlier`.
  const extras = extraChecks(state).map((rule) => rule.judge(state, earlier));
  if ([...earlier, ...extras].some(({ status }) => status === 'stale')) {
    return { status: 'stale', detail: 'Files or packages changed after they were judged.' };
  }
  if (!state.options.testCommand) return { status: 'pass', detail: 'No file has unsaved edits.' };
  if (!suiteOf(state)) return { status: 'pending', detail: 'There is no evidence yet.' };

  const version = state.snapshot.slice(0, 8);
  return { status: 'pass', detail: `The evidence is for these exact files (version ${version}).` };
}
