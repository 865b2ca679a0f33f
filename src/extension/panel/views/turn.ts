import type { TurnRecord } from '../../../core/domain/session';
import type { Reply } from '../../../protocol';
import { textOf } from '../../wording';
import { clip } from './bounds';

const LISTED_ITEMS = 60;
const ROLES = { user: 'Message', assistant: 'Model', tool: 'Result' };

export function turnDetail({
  model,
  input,
  cuts,
  failedAttempts,
  text,
  calls,
}: TurnRecord): Reply<'turn'> {
  const last = input.items
    .slice(-LISTED_ITEMS)
    .map((item) => ({ label: ROLES[item.role], text: clip(textOf(item), 4000) }));
  return {
    model,
    instructions: clip(input.instructions, 20_000),
    tools: input.tools.map(({ name }) => name),
    input: { items: last, total: input.items.length },
    cuts,
    failedAttempts,
    text: clip(text),
    calls: calls.map((call) => ({
      ...call,
      arguments: clip(call.arguments),
      output: call.output && clip(call.output),
      raw: call.raw && clip(call.raw),
    })),
  };
}

/** The whole record, with nothing left out. */
export function turnText({
  number,
  model,
  input,
  cuts,
  failedAttempts,
  text,
  calls,
}: TurnRecord): string {
  return [
    `Turn ${number}, answered by ${model}`,
    section('Saw: instructions', input.instructions),
    section('Saw: tools', input.tools.map((tool) => JSON.stringify(tool)).join('\n')),
    ...input.items.map((item) => section(`Saw: ${ROLES[item.role].toLowerCase()}`, textOf(item))),
    section('Cut from the input', cuts.join('\n')),
    section('Failed attempts', failedAttempts.join('\n')),
    section('Said', text),
    ...calls.flatMap((call) => [
      section(`Asked for: ${call.name}`, call.arguments),
      section(`Got back (${call.status})`, call.output),
      section('The whole output, before it was cut', call.raw),
    ]),
  ].join('');
}

export function section(title: string, text: string | undefined): string {
  return text ? `\n\n===== ${title} =====\n${text}` : '';
}
