import type {
  ContentBlockParam,
  MessageCreateParamsStreaming,
} from '@anthropic-ai/sdk/resources/messages';
import type { NewImage } from '../../domain/attachments';
import type { ConversationItem, ModelRequest, ToolCall } from '../../domain/model';
import {
  type AssistantItem,
  oncePerItem,
  opaqueFor,
  saysSomething,
  sendableArguments,
  sendableName,
  sendableText,
} from '../history';
import type { Sender, Target } from '../protocol-types';
import { anthropicClient } from './client';
import { type AnthropicOpaque, anthropicOpaqueSchema, textOf } from './reply';
import { thinkingAndLimit } from './thinking';

interface Message {
  role: 'user' | 'assistant';
  content: ContentBlockParam[];
}

/** The API has dropped `temperature`, but other servers that speak it have not. */
type Body = MessageCreateParamsStreaming & { temperature?: number };

const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

export function anthropicSender(target: Target): Sender {
  const toBlocks = oncePerItem((item) => blocksFor(item, target));
  return async (request, fetch) => {
    const messages = messagesOf(request.items.filter(saysSomething), toBlocks);
    const body = bodyFor(request, messages, target);
    const client = await anthropicClient(target.service, fetch);
    return client.post('/v1/messages', { body, stream: true }).asResponse();
  };
}

/** Sends no `tool_choice` for a text: a change of it would empty the cache of the conversation. */
function bodyFor(
  { instructions, tools, maxOutputTokens }: ModelRequest,
  messages: Message[],
  { model, dialect }: Target,
): Body {
  const mark = dialect.asksForCache ? CACHE_MARK : {};
  const body: Body = {
    model,
    stream: true,
    temperature: dialect.temperature,
    ...thinkingAndLimit(maxOutputTokens, dialect),
    system: [{ type: 'text', text: sendableText(instructions), ...mark }],
    messages: dialect.asksForCache ? withCacheMarks(messages) : messages,
  };
  if (tools.length > 0) {
    body.tools = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    }));
  }
  return body;
}

/** The results of one reply, and what the user says after them, must share a message. */
function messagesOf(
  items: ConversationItem[],
  toBlocks: (item: ConversationItem) => ContentBlockParam[],
): Message[] {
  const messages: Message[] = [];
  for (const item of items) {
    const role = item.role === 'assistant' ? 'assistant' : 'user';
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...toBlocks(item));
    else messages.push({ role, content: [...toBlocks(item)] });
  }
  return messages;
}

/**
 * Marks the end of this request, and the end of the one before. The service looks only 20 blocks
 * back from a mark, which one reply with many calls would pass.
 */
function withCacheMarks(messages: Message[]): Message[] {
  const ends = messages.filter(({ role }) => role === 'user').slice(-2);
  return messages.map((message) => {
    if (!ends.includes(message)) return message;
    const last = message.content.slice(-1).map((block) => ({ ...block, ...CACHE_MARK }));
    return { ...message, content: [...message.content.slice(0, -1), ...last] };
  });
}

function blocksFor(item: ConversationItem, target: Target): ContentBlockParam[] {
  if (item.role === 'assistant') return assistantBlocks(item, target);
  const text = sendableText(item.text);
  if (item.role === 'user') return [...(item.images ?? []).map(imageBlock), { type: 'text', text }];
  return [{ type: 'tool_result', tool_use_id: item.callId, content: text }];
}

function imageBlock({ mediaType, data }: NewImage): ContentBlockParam {
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
}

function assistantBlocks(item: AssistantItem, { issuer, dialect }: Target): ContentBlockParam[] {
  const blocks = opaqueFor(issuer, item, anthropicOpaqueSchema);
  if (blocks && dialect.reasoning !== 'never' && canReplay(blocks, item)) {
    return replayed(blocks, item.calls);
  }
  return [...textBlocks(item.text), ...item.calls.map(toolUse)];
}

function canReplay(blocks: AnthropicOpaque, { text, calls }: AssistantItem): boolean {
  const callCount = blocks.filter(({ type }) => type === 'tool_use').length;
  return callCount === calls.length && textOf(blocks) === text;
}

/** The blocks in the order that the service issued them, with our own calls in their places. */
function replayed(blocks: AnthropicOpaque, calls: readonly ToolCall[]): ContentBlockParam[] {
  const remaining = calls.map(toolUse);
  return blocks.flatMap((block): ContentBlockParam[] => {
    if (block.type === 'tool_use') return remaining.splice(0, 1);
    return block.type === 'text' ? textBlocks(block.text) : [block];
  });
}

/** The service refuses a block of nothing but white space. */
function textBlocks(written: string): ContentBlockParam[] {
  const text = sendableText(written, '');
  return text ? [{ type: 'text', text }] : [];
}

function toolUse(call: ToolCall): ContentBlockParam {
  const input: unknown = JSON.parse(sendableArguments(call.arguments));
  return { type: 'tool_use', id: call.id, name: sendableName(call.name), input };
}
