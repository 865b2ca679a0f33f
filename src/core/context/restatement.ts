import { judge } from '../kinds';
import type { RunState, TimelineEntry } from '../domain/state';
import { listed, shortened } from '../util/wording';
import { changedFiles } from '../state';
import { describeTerms } from './instructions';

const section = (title: string, lines: string[]): string =>
  lines.length > 0 ? `${title}:\n${lines.map((line) => `- ${line}`).join('\n')}` : '';

/** All that a summary must not lose, taken from the state and not from any model. */
export function restate(state: RunState): string {
  const { notes, options, timeline, actions } = state;
  const failed = [...actions.values()]
    .filter(({ status, thread }) => status === 'failed' && thread === undefined)
    .slice(-6);
  const files = changedFiles(state);
  return [
    state.main.task,
    state.main.task.endsWith(describeTerms(options))
      ? ''
      : `The terms now:\n${describeTerms(options)}`,
    'Earlier turns were removed to save room. This is where the run stands.',
    section('The user has said', timeline.flatMap(usersWords)),
    section('Your notes, confirmed', notes?.confirmed ?? []),
    section('Your notes, open', notes?.open ?? []),
    section('Your notes, next', notes?.next ?? []),
    files.length > 0 ? `Files that you changed: ${listed(files, 40)}` : 'You have changed no file.',
    section(
      'Tried, and failed',
      failed.map(
        ({ call, result }) =>
          `${call.name} ${shortened(call.arguments, 120)}: ${shortened(result?.output ?? '', 160)}`,
      ),
    ),
    section(
      'Checks',
      judge(state).map(
        ({ id, status, detail }) =>
          `${id}: ${status}${status === 'pass' || status === 'pending' ? '' : `. ${shortened(detail, 400)}`}`,
      ),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function usersWords(entry: TimelineEntry): string[] {
  if (entry.kind === 'message' && entry.from === 'user') return [entry.text];
  if (entry.kind !== 'asked') return [];
  const { prompt, answer } = entry;
  if ('text' in answer) return [`${prompt.title} ${answer.text}`];
  const label = prompt.choices.find(({ id }) => id === answer.choice)?.label ?? answer.choice;
  return prompt.kind === 'question' || answer.choice === 'deny' || answer.choice === 'reject'
    ? [`${prompt.title} ${prompt.command ?? ''} ${label}`]
    : [];
}
