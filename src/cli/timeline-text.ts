import * as z from 'zod';
import type { Action, TimelineEntry } from '../core/domain/state';
import { shortened } from '../core/util/wording';
import { indented, type Style } from './terminal';

const subjectSchema = z
  .looseObject({})
  .transform((input) =>
    ['path', 'command', 'pattern', 'glob', 'filter', 'question', 'goal', 'status']
      .map((name) => input[name])
      .find((value) => typeof value === 'string'),
  );
/** Their first line is worth showing even when all went well. */
const TELLING = new Set(['run_tests', 'run_command', 'apply_diff', 'finish']);

const oneLine = (text: string, limit: number): string =>
  shortened(text.trim().replace(/\s+/g, ' '), limit);

export function describeEntry(entry: TimelineEntry, style: Style): string[] {
  switch (entry.kind) {
    case 'turn':
      return [
        style.bold(`Turn ${entry.turn.number}`),
        ...(entry.turn.text.trim()
          ? [indented(shortened(entry.turn.text.trim(), 2000), '  │ ')]
          : []),
      ];
    case 'message':
      return [`${entry.from === 'user' ? 'You' : 'To the model'}: ${oneLine(entry.text, 300)}`];
    case 'notice':
      return [style.yellow(`Note: ${entry.text}`)];
    case 'asked': {
      const { prompt, answer } = entry;
      return [
        `${prompt.title} ${'text' in answer ? answer.text : (prompt.choices.find(({ id }) => id === answer.choice)?.label ?? '')}`,
      ];
    }
    case 'stop':
      return [style.dim(`Stopped: ${entry.stop.reason}`)];
  }
}

/** One line for a call, and for a rejected finish one more for each failed check. */
export function describeAction({ call, status, result, thread }: Action, style: Style): string {
  const mark =
    status === 'done' ? style.green('✓') : status === 'failed' ? style.red('✗') : style.yellow('?');
  const lines = (result?.output ?? '').split('\n');
  const outcome =
    status !== 'done' || TELLING.has(call.name)
      ? style.dim(` → ${oneLine(lines[0] ?? '', 140)}`)
      : '';
  const reasons =
    call.name === 'finish' && status === 'failed'
      ? lines.filter((line) => /^(\S+|check:.*) fails: /.test(line))
      : [];
  const head = `${thread === undefined ? '' : '  '}  ${mark} ${`${oneLine(call.name, 40)} ${oneLine(subjectOf(call.arguments), 100)}`.trim()}${outcome}`;
  return [head, ...reasons.map((reason) => `      ${oneLine(reason, 300)}`)].join('\n');
}

function subjectOf(json: string): string {
  try {
    return subjectSchema.parse(JSON.parse(json)) ?? '';
  } catch {
    return '';
  }
}
