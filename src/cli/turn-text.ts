import type { ConversationItem } from '../core/domain/model';
import type { TurnRecord } from '../core/domain/session';
import { linesOf, type Style } from './terminal';

/** All that the model saw, said and got back in one turn. */
export function turnText(turn: TurnRecord, style: Style): string[] {
  const sections = [
    { title: 'What the model saw', lines: inputText(turn, style) },
    { title: 'What had been cut from it', lines: turn.cuts },
    { title: 'Failed requests', lines: turn.failedAttempts },
    { title: 'What the model said', lines: turn.text ? [turn.text] : [] },
    ...turn.calls.map((call) => ({
      title: `It called ${call.name} (${call.status})`,
      lines: callText(call, style),
    })),
  ];
  const body = sections
    .filter(({ lines }) => lines.length > 0)
    .flatMap(({ title, lines }) => ['', style.bold(`== ${title} ==`), ...lines.flatMap(linesOf)]);
  return [`Turn ${turn.number}, with ${turn.model}`, ...body];
}

function inputText({ input }: TurnRecord, style: Style): string[] {
  const toolNames = input.tools.map(({ name }) => name);
  return [
    style.dim('-- instructions --'),
    input.instructions,
    `Tools: ${toolNames.join(', ')}`,
    ...input.items.flatMap((item) => itemText(item, style)),
  ];
}

function itemText(item: ConversationItem, style: Style): string[] {
  const lines = [style.dim(`-- ${item.role} --`)];
  if (item.text) lines.push(item.text);
  if (item.role === 'assistant') {
    for (const call of item.calls) lines.push(`${call.name} ${call.arguments}`);
  }
  return lines;
}

function callText(call: TurnRecord['calls'][number], style: Style): string[] {
  const lines = [call.arguments, style.dim('-- it got back --'), call.output ?? '(nothing yet)'];
  if (call.raw !== undefined) {
    lines.push(style.dim('-- the whole output, before it was cut --'), call.raw);
  }
  return lines;
}
