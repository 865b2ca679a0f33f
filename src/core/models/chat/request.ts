import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { dataUrlOf } from '../../domain/attachments';
import type { ConversationItem, ModelRequest, UserItem } from '../../domain/model';
import { cacheRequest, canForbidCalls } from '../caching';
import type { Dialect } from '../dialect';
import {
  type AssistantItem,
  oncePerItem,
  opaqueFor,
  saysSomething,
  sendableArguments,
  sendableName,
  sendableText,
} from '../history';
import { openAiClient } from '../openai-client';
import type { Sender, Target } from '../protocol-types';
import { type ChatOpaque, chatOpaqueSchema } from './reply';

type Message = ChatCompletionMessageParam;
/** Many servers take only a string, so parts are for a message with an image. */
type UserContent = string | ChatCompletionContentPart[];

/** What Gemini accepts in place of a thought signature. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

export function chatSender(target: Target): Sender {
  const toMessage = oncePerItem((item) => messageFor(item, target));
  return async (request, fetch) => {
    const history = request.items.filter(saysSomething).map(toMessage);
    const client = await openAiClient(target.service, fetch);
    return client.chat.completions.create(bodyFor(request, history, target)).asResponse();
  };
}

function bodyFor(
  { instructions, tools, textOnly, maxOutputTokens }: ModelRequest,
  history: Message[],
  { model, dialect }: Target,
): ChatCompletionCreateParamsStreaming {
  const system: Message = { role: 'system', content: sendableText(instructions, '') };
  const conversation = dialect.alternatesRoles ? withAlternatingRoles(history) : history;
  const body: ChatCompletionCreateParamsStreaming = {
    model,
    stream: true,
    temperature: dialect.temperature,
    reasoning_effort: dialect.level,
    messages: [system, ...conversation],
  };
  if (dialect.asksForUsage) body.stream_options = { include_usage: true };
  if (dialect.outputLimit !== 'none') body[dialect.outputLimit] = maxOutputTokens;
  if (tools.length > 0) body.tools = tools.map((tool) => ({ type: 'function', function: tool }));
  if (textOnly && canForbidCalls(tools, dialect)) body.tool_choice = 'none';
  return { ...body, ...cacheRequest(dialect) };
}

function messageFor(item: ConversationItem, target: Target): Message {
  switch (item.role) {
    case 'user':
      return { role: 'user', content: userContent(item) };
    case 'tool':
      return { role: 'tool', tool_call_id: item.callId, content: sendableText(item.text) };
    case 'assistant':
      return assistantMessage(item, target);
  }
}

function userContent({ text, images = [] }: UserItem): UserContent {
  if (images.length === 0) return sendableText(text);
  const imageParts = images.map((image): ChatCompletionContentPart => ({
    type: 'image_url',
    image_url: { url: dataUrlOf(image) },
  }));
  return [...partsOf(sendableText(text)), ...imageParts];
}

function partsOf(content: UserContent): ChatCompletionContentPart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function joined(first: UserContent, second: UserContent): UserContent {
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [...partsOf(first), ...partsOf(second)];
}

function assistantMessage(item: AssistantItem, { issuer, dialect }: Target): Message {
  const opaque = opaqueFor(issuer, item, chatOpaqueSchema) ?? {};
  const reasoning = reasoningFields(opaque, dialect);
  if (item.calls.length === 0) {
    return { role: 'assistant', content: sendableText(item.text), ...reasoning };
  }
  const toolCalls = item.calls.map((call, position) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: sendableName(call.name), arguments: sendableArguments(call.arguments) },
    extra_content: opaque.extraContent?.[position] ?? standInSignature(position, dialect),
  }));
  const content = sendableText(item.text, '') || null;
  return { role: 'assistant', content, tool_calls: toolCalls, ...reasoning };
}

function reasoningFields(opaque: ChatOpaque, { reasoning }: Dialect): object {
  if (reasoning === 'never') return {};
  const ifAbsent = reasoning === 'always' ? '' : undefined;
  return {
    reasoning_content: opaque.reasoningContent ?? ifAbsent,
    reasoning: opaque.reasoning,
    reasoning_details: opaque.reasoningDetails,
  };
}

/** Gemini signs only the first of parallel calls. */
function standInSignature(position: number, dialect: Dialect): object | undefined {
  return dialect.marksUnsignedCalls && position === 0 ? UNSIGNED : undefined;
}

function withAlternatingRoles(messages: Message[]): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (message.role === 'user' && last?.role === 'user') {
      result.pop();
      result.push({ role: 'user', content: joined(last.content, message.content) });
      continue;
    }
    if (message.role === 'user' && last?.role === 'tool') {
      result.push({ role: 'assistant', content: 'I have the results.' });
    }
    result.push(message);
  }
  return result;
}
