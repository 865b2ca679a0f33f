import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { ConversationItem } from '../domain/model';
import { type ChatOpaque, chatOpaqueSchema, ChatReplyReader } from './chat-reply';
import type { Dialect } from './dialect';
import {
  oncePerItem,
  type Protocol,
  saysSomething,
  sendableArguments,
  sendableName,
  sendableText,
} from './protocol';

type Message = ChatCompletionMessageParam & { content: string | null };
type AssistantItem = Extract<ConversationItem, { role: 'assistant' }>;

const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

export function chatProtocol(model: string, issuer: string, dialect: Dialect): Protocol {
  const toMessage = oncePerItem((item): Message => {
    if (item.role === 'user') return { role: 'user', content: sendableText(item.text) };
    if (item.role === 'tool')
      return { role: 'tool', tool_call_id: item.callId, content: sendableText(item.text) };
    const own =
      item.opaque?.issuer === issuer
        ? chatOpaqueSchema.safeParse(item.opaque.data).data
        : undefined;
    return assistantMessage(item, own ?? {}, dialect);
  });
  return {
    newReader: (onText) => new ChatReplyReader(issuer, onText),
    send(client, { instructions, items, tools, maxOutputTokens }) {
      const messages = items.filter(saysSomething).map(toMessage);
      return client.chat.completions
        .create({
          model,
          stream: true,
          temperature: dialect.temperature,
          ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
          ...(dialect.outputLimit !== 'none' && { [dialect.outputLimit]: maxOutputTokens }),
          ...(tools.length > 0 && {
            tools: tools.map((tool) => ({ type: 'function', function: tool })),
          }),
          messages: [
            { role: 'system', content: sendableText(instructions, '') },
            ...(dialect.alternatesRoles ? alternating(messages) : messages),
          ],
        })
        .asResponse();
    },
  };
}

function assistantMessage(
  { text, calls }: AssistantItem,
  own: ChatOpaque,
  dialect: Dialect,
): Message {
  const reasoningContent =
    own.reasoningContent ?? (dialect.reasoning === 'always' ? '' : undefined);
  const reasoning =
    dialect.reasoning === 'never'
      ? {}
      : { reasoning_content: reasoningContent, reasoning_details: own.reasoningDetails };
  if (calls.length === 0) return { role: 'assistant', content: sendableText(text), ...reasoning };
  const toolCalls = calls.map((call, position) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: sendableName(call.name), arguments: sendableArguments(call.arguments) },
    // Gemini signs only the first of parallel calls.
    extra_content:
      own.extraContent?.[position] ??
      (dialect.excusesUnsignedCalls && position === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: 'assistant',
    content: sendableText(text, '') || null,
    tool_calls: toolCalls,
    ...reasoning,
  };
}

function alternating(messages: Message[]): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (message.role !== 'user' || !last || last.role === 'assistant') result.push(message);
    else if (last.role === 'tool')
      result.push({ role: 'assistant', content: 'I have the results.' }, message);
    else result.splice(-1, 1, { role: 'user', content: `${last.content}\n\n${message.content}` });
  }
  return result;
}
