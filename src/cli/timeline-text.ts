import * as z from 'zod';
import type { Check } from '../core/domain/checks';
import type { Answer, Prompt } from '../core/domain/prompts';
import type { Session } from '../core/domain/session';
import type { Action, TimelineEntry, Turn } from '../core/domain/state';
import { partsOfServerTool } from '../core/domain/tool-servers';
import { parseJsonAs } from '../core/util/json';
import { shortened } from '../core/util/wording';
import { indented, oneLine, QUOTE_MARGIN, type Style } from './terminal';

export const TURN_CHARACTERS = 2000;
const argumentsSchema = z.record(z.string(), z.unknown());
/** The first of these arguments that a call has is shown beside the tool's name. */
const SUBJECT_ARGUMENTS = [
  'path',
  'command',
  'pattern',
  'glob',
  'filter',
  'question',
  'goal',
  'status',
];
/** The first line of their output is worth showing even when all went well. */
const TOOLS_WITH_NEWS = new Set([
  'run_tests',
  'run_command',
  'run_sandboxed',
  'apply_diff',
  'finish',
]);

export function describeEntry(entry: TimelineEntry, style: Style): string[] {
  switch (entry.kind) {
    case 'turn':
      return describeTurn(entry.turn, style);
    case 'message': {
      const speaker = entry.from === 'user' ? 'You' : 'To the model';
      const attached = (entry.attachments ?? []).map(
        ({ label }) => `  Attached: ${oneLine(label, 300)}`,
      );
      return [`${speaker}: ${oneLine(entry.text, 300)}`, ...attached];
    }
    case 'notice':
      return [style.yellow(`Note: ${entry.text}`)];
    case 'asked':
      return [`${entry.prompt.title} ${describeAnswer(entry.prompt, entry.answer)}`];
    case 'stop':
      return [style.dim(`Stopped: ${entry.stop.reason}`)];
  }
}

function describeTurn({ number, text }: Turn, style: Style): string[] {
  const lines = [style.bold(`Turn ${number}`)];
  const said = text.trim();
  if (said) lines.push(...indented(shortened(said, TURN_CHARACTERS), QUOTE_MARGIN));
  return lines;
}

function describeAnswer({ choices }: Prompt, answer: Answer): string {
  if ('text' in answer) return answer.text;
  return choices.find(({ id }) => id === answer.choice)?.label ?? '';
}

/** One line for a call, and for a rejected finish one more for each check that it failed. */
export function describeAction(action: Action, session: Session, style: Style): string[] {
  const { call, status, result, thread } = action;
  const output = result?.output ?? '';
  const margin = thread === undefined ? '  ' : '    ';
  const title =
    `${oneLine(shownName(call.name), 64)} ${oneLine(subjectOf(call.arguments), 100)}`.trim();
  let line = `${margin}${markFor(status, style)} ${title}`;
  if (status !== 'done' || TOOLS_WITH_NEWS.has(call.name)) {
    line += style.dim(` → ${oneLine(firstLine(output), 140)}`);
  }
  if (call.name !== 'finish' || status !== 'failed') return [line];
  const reasons = linesAboutChecks(output, session.result().checks);
  return [line, ...reasons.map((reason) => `      ${oneLine(reason, 300)}`)];
}

function shownName(name: string): string {
  const parts = partsOfServerTool(name);
  return parts ? `${parts.server}: ${parts.tool}` : name;
}

function markFor(status: Action['status'], style: Style): string {
  if (status === 'done') return style.green('✓');
  if (status === 'failed') return style.red('✗');
  return style.yellow('?');
}

export function subjectOf(json: string): string {
  const input = parseJsonAs(argumentsSchema, json) ?? {};
  const values = SUBJECT_ARGUMENTS.map((name) => input[name]);
  return values.find((value) => typeof value === 'string') ?? '';
}

/** Of each paragraph that opens by naming a check, the first line. */
function linesAboutChecks(text: string, checks: Check[]): string[] {
  const openings = text.split('\n\n').slice(1).map(firstLine);
  return openings.filter((line) => checks.some(({ id }) => line.includes(id)));
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}
