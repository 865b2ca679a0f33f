import type { Check } from '../domain/checks';
import type { Action, RunState, TimelineEntry } from '../domain/state';
import { judge, kindOf } from '../kinds';
import { changedFiles, presentTimeline, presentTurns } from '../state';
import { listed, shortened } from '../util/wording';
import { describePlan, describeTerms } from './instructions';

const LISTED_FAILURES = 6;
const LISTED_FILES = 40;

/** All that a summary must not lose, taken from the state and not from any model. */
export function restate(state: RunState): string {
  const { notes } = state;
  return [
    ...taskAndTerms(state),
    ...acceptedPlan(state),
    'Earlier turns were removed to save room. This is where the run stands.',
    ...section('The user has said', presentTimeline(state).flatMap(whatUserSaid)),
    ...section(
      'The present task, judged on its own',
      state.followUps.slice(-1).map(({ text }) => text),
    ),
    ...section('Your notes, confirmed', notes?.confirmed),
    ...section('Your notes, open', notes?.open),
    ...section('Your notes, next', notes?.next),
    describeChangedFiles(state),
    ...section('Tried, and failed', lastFailures(state).map(describeFailure)),
    ...section('Checks', judge(state).map(checkInBrief)),
  ].join('\n\n');
}

/** The task ends with the terms that the run began with. */
function taskAndTerms(state: RunState): string[] {
  const { task } = state.main;
  if (state.mode === 'ask') return [task];
  const terms = describeTerms(state.options, kindOf(state));
  return task.endsWith(terms) ? [task] : [task, `The terms now:\n${terms}`];
}

/** A follow-up is another task. */
function acceptedPlan({ plan, followUps }: RunState): string[] {
  return plan?.accepted && followUps.length === 0 ? [describePlan(plan)] : [];
}

function section(title: string, items: string[] = []): string[] {
  if (items.length === 0) return [];
  const bullets = items.map((item) => `- ${item}`);
  return [`${title}:\n${bullets.join('\n')}`];
}

function describeChangedFiles(state: RunState): string {
  const files = changedFiles(state);
  if (files.length === 0) return 'You have changed no file.';
  return `Files that you changed: ${listed(files, LISTED_FILES)}`;
}

function lastFailures(state: RunState): Action[] {
  return presentTurns(state)
    .flatMap(({ actions }) => actions)
    .filter(({ status }) => status === 'failed')
    .slice(-LISTED_FAILURES);
}

function describeFailure({ call, result }: Action): string {
  const output = shortened(result?.output ?? '', 160);
  return `${call.name} ${shortened(call.arguments, 120)}: ${output}`;
}

function checkInBrief({ id, status, detail }: Check): string {
  if (status === 'pass' || status === 'pending') return `${id}: ${status}`;
  return `${id}: ${status}. ${shortened(detail, 400)}`;
}

/** Messages, answers and denials. An approval says nothing that the model must remember. */
function whatUserSaid(entry: TimelineEntry): string[] {
  if (entry.kind === 'message' && entry.from === 'user') return [entry.text];
  if (entry.kind !== 'asked') return [];
  const { prompt, answer } = entry;
  if ('text' in answer) return [`${prompt.title} ${answer.text}`];
  const isDenial = answer.choice === 'deny' || answer.choice === 'reject';
  if (prompt.kind !== 'question' && !isDenial) return [];
  const label = prompt.choices.find(({ id }) => id === answer.choice)?.label ?? answer.choice;
  return [`${prompt.title} ${prompt.command ?? ''} ${label}`];
}
