import type {
  ResponseCreateParamsStreaming,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import { dataUrlOf } from '../../domain/attachments';
import type { ConversationItem, ModelRequest, ToolCall, UserItem } from '../../domain/model';
import { cacheRequest, canForbidCalls } from '../caching';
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
import { type ResponsesOpaque, responsesOpaqueSchema, textOf } from './reply';

export function responsesSender(target: Target): Sender {
  const toInput = oncePerItem((item) => inputFor(item, target));
  return async (request, fetch) => {
    const input = request.items.filter(saysSomething).flatMap(toInput);
    const client = await openAiClient(target.service, fetch);
    return client.responses.create(bodyFor(request, input, target)).asResponse();
  };
}

function bodyFor(
  { instructions, tools, textOnly, maxOutputTokens }: ModelRequest,
  input: ResponseInputItem[],
  { model, dialect }: Target,
): ResponseCreateParamsStreaming {
  const body: ResponseCreateParamsStreaming = {
    model,
    stream: true,
    temperature: dialect.temperature,
    reasoning: dialect.level && { effort: dialect.level },
    store: false,
    instructions: sendableText(instructions, ''),
    input,
  };
  if (dialect.reasoning !== 'never') body.include = ['reasoning.encrypted_content'];
  if (dialect.outputLimit !== 'none') body.max_output_tokens = maxOutputTokens;
  if (tools.length > 0) {
    // Left unsaid, `strict` can make optional arguments mandatory.
    body.tools = tools.map((tool) => ({ type: 'function', ...tool, strict: false }));
  }
  if (textOnly && canForbidCalls(tools, dialect)) body.tool_choice = 'none';
  return { ...body, ...cacheRequest(dialect) };
}

function inputFor(item: ConversationItem, target: Target): ResponseInputItem[] {
  if (item.role === 'assistant') return assistantInput(item, target);
  if (item.role === 'user') return [{ type: 'message', role: 'user', content: userContent(item) }];
  return [{ type: 'function_call_output', call_id: item.callId, output: sendableText(item.text) }];
}

function userContent({ text, images = [] }: UserItem): string | ResponseInputContent[] {
  if (images.length === 0) return sendableText(text);
  const imageParts = images.map((image): ResponseInputContent => ({
    type: 'input_image',
    image_url: dataUrlOf(image),
    detail: 'auto',
  }));
  return [{ type: 'input_text', text: sendableText(text) }, ...imageParts];
}

function assistantInput(item: AssistantItem, { issuer, dialect }: Target): ResponseInputItem[] {
  const output = opaqueFor(issuer, item, responsesOpaqueSchema);
  if (output && dialect.reasoning !== 'never' && canReplay(output, item)) {
    return replayed(output, item.calls);
  }
  const content = sendableText(item.text, '');
  const calls = item.calls.map((call) => functionCall(call));
  return content ? [{ type: 'message', role: 'assistant', content }, ...calls] : calls;
}

function canReplay(output: ResponsesOpaque, { text, calls }: AssistantItem): boolean {
  // The service refuses reasoning without the item that followed it.
  if (output.at(-1)?.type === 'reasoning') return false;
  // A reply that was cut off or shortened no longer matches its output.
  const callCount = output.filter((item) => item.type === 'function_call').length;
  return callCount === calls.length && textOf(output) === text;
}

/** The output items as the service issued them, with our own calls in their places. */
function replayed(output: ResponsesOpaque, calls: readonly ToolCall[]): ResponseInputItem[] {
  const remaining = [...calls];
  return output.flatMap((item): ResponseInputItem[] => {
    if (item.type === 'reasoning') return [item as ResponseInputItem];
    if (item.type === 'function_call') {
      const call = remaining.shift();
      return call ? [functionCall(call, item.id)] : [];
    }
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
