import type { ResponseInputItem } from 'openai/resources/responses/responses';
import type { ToolCall } from '../domain/model';
import type { Dialect } from './dialect';
import {
  oncePerItem,
  type Protocol,
  saysSomething,
  sendableArguments,
  sendableName,
  sendableText,
} from './protocol';
import {
  type ResponsesOpaque,
  responsesOpaqueSchema,
  ResponsesReplyReader,
  textOf,
} from './responses-reply';

export function responsesProtocol(model: string, issuer: string, dialect: Dialect): Protocol {
  const replaysReasoning = dialect.reasoning !== 'never';
  const toInput = oncePerItem((item): ResponseInputItem[] => {
    if (item.role === 'user')
      return [{ type: 'message', role: 'user', content: sendableText(item.text) }];
    if (item.role === 'tool')
      return [
        { type: 'function_call_output', call_id: item.callId, output: sendableText(item.text) },
      ];
    const own =
      replaysReasoning && item.opaque?.issuer === issuer
        ? responsesOpaqueSchema.safeParse(item.opaque.data).data
        : undefined;
    if (own && stillDescribes(own, item.text, item.calls)) return asIssued(own, item.calls);
    const content = sendableText(item.text, '');
    const calls = item.calls.map((call) => functionCall(call));
    return content ? [{ type: 'message', role: 'assistant', content }, ...calls] : calls;
  });
  return {
    newReader: (onText) => new ResponsesReplyReader(issuer, onText),
    send: (client, { instructions, items, tools, maxOutputTokens }) =>
      client.responses
        .create({
          model,
          stream: true,
          temperature: dialect.temperature,
          store: false,
          ...(replaysReasoning && { include: ['reasoning.encrypted_content'] }),
          ...(dialect.outputLimit !== 'none' && { max_output_tokens: maxOutputTokens }),
          // Left unsaid, `strict` can make optional arguments mandatory.
          ...(tools.length > 0 && {
            tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
          }),
          instructions: sendableText(instructions, ''),
          input: items.filter(saysSomething).flatMap(toInput),
        })
        .asResponse(),
  };
}

/** A reply that was cut off or shortened no longer matches, and reasoning is refused without the item that followed it. */
function stillDescribes(
  output: ResponsesOpaque,
  text: string,
  calls: readonly ToolCall[],
): boolean {
  const callCount = output.filter((item) => item.type === 'function_call').length;
  return (
    callCount === calls.length && textOf(output) === text && output.at(-1)?.type !== 'reasoning'
  );
}

function asIssued(output: ResponsesOpaque, calls: readonly ToolCall[]): ResponseInputItem[] {
  const remaining = [...calls];
  return output.flatMap((item): ResponseInputItem[] => {
    if (item.type === 'reasoning') return [item as ResponseInputItem];
    if (item.type === 'function_call')
      return remaining.splice(0, 1).map((call) => functionCall(call, item.id));
    const { text, ...message } = item;
    const content = [{ type: 'output_text', text: sendableText(text, ''), annotations: [] }];
    return [{ ...message, role: 'assistant', status: 'completed', content } as ResponseInputItem];
  });
}

function functionCall(call: ToolCall, id?: string): ResponseInputItem {
  return {
    type: 'function_call',
    id,
    call_id: call.id,
    name: sendableName(call.name),
    arguments: sendableArguments(call.arguments),
  };
}
