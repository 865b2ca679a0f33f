import * as z from 'zod';
import type { ModelReply, Usage } from '../../domain/model';
import { ServiceFailure } from '../classify';
import type { ReplyReader } from '../protocol-types';
import { checkCallCount } from '../read-reply';
import { argumentsText, ifValid, isUnclosedJson, tokenCountSchema } from '../service-json';
import { inputDetailsSchema, usageFrom } from '../usage';

/** A reply's output items. Its calls are in the conversation, so only their places are kept. */
export const responsesOpaqueSchema = z.array(
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('reasoning'),
      id: z.string().optional(),
      summary: z.array(z.unknown()),
      encrypted_content: z.string(),
    }),
    z.object({
      type: z.literal('message'),
      id: z.string().optional(),
      phase: z.string().optional(),
      text: z.string(),
    }),
    z.object({ type: z.literal('function_call'), id: z.string().optional() }),
  ]),
);
export type ResponsesOpaque = z.infer<typeof responsesOpaqueSchema>;

const itemSchema = z.object({
  type: z.string(),
  id: ifValid(z.string()),
  name: ifValid(z.string()),
  arguments: z.unknown().optional(),
  phase: ifValid(z.string()),
  content: ifValid(z.array(z.object({ text: ifValid(z.string()), refusal: ifValid(z.string()) }))),
  summary: ifValid(z.array(z.unknown())),
  encrypted_content: ifValid(z.string()),
});
type Item = z.infer<typeof itemSchema>;

const countsSchema = z.object({
  input_tokens: tokenCountSchema,
  output_tokens: tokenCountSchema,
  total_tokens: ifValid(tokenCountSchema),
  input_tokens_details: inputDetailsSchema,
});

const responseSchema = z.object({
  status: ifValid(z.string()),
  error: z.unknown().optional(),
  output: z.array(itemSchema).nullish(),
  usage: ifValid(countsSchema),
});

export class ResponsesReplyReader implements ReplyReader {
  ended = false;
  private streamedText = '';
  private items: Item[] = [];
  private incomplete = false;
  private usage?: Usage;

  constructor(
    private readonly issuer: string,
    private readonly onText: (delta: string) => void,
  ) {}

  take(event: Record<string, unknown>): void {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return this.show(z.string().parse(event.delta));
      case 'response.output_item.done':
        this.items.push(itemSchema.parse(event.item));
        return checkCallCount(this.items.length);
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return this.end(event.response, event.type.slice('response.'.length));
      default:
        // A server that does not stream sends the response itself.
        if (Array.isArray(event.output)) this.end(event, 'completed');
    }
  }

  reply(): ModelReply {
    const output = this.items.flatMap(keptForReplay);
    const needsReplay = output.some(
      (item) => item.type === 'reasoning' || (item.type === 'message' && item.phase),
    );
    const calls = this.items
      .filter((item) => item.type === 'function_call')
      .map((item) => ({ name: item.name ?? '', arguments: argumentsText(item.arguments) || '{}' }));
    return {
      text: textOf(output) || this.streamedText,
      calls,
      // llama.cpp calls a response completed even when it cut a call short.
      cutOff: this.incomplete || isUnclosedJson(calls.at(-1)?.arguments ?? ''),
      usage: this.usage,
      opaque: needsReplay ? { issuer: this.issuer, data: output } : undefined,
    };
  }

  private show(text: string): void {
    this.streamedText += text;
    if (text) this.onText(text);
  }

  private end(response: unknown, announced: string): void {
    const { status = announced, error, output, usage } = responseSchema.parse(response);
    const statuses = [announced, status];
    const hasFailed = statuses.some((each) => each !== 'completed' && each !== 'incomplete');
    if (error || hasFailed) {
      const cause = error ?? 'The response did not complete.';
      throw new ServiceFailure(JSON.stringify({ error: cause }));
    }
    // Some servers list the items only here, and some only as each one ends.
    if (output && output.length > this.items.length) this.items = output;
    checkCallCount(this.items.length);
    if (!this.streamedText) this.show(textOf(this.items.flatMap(keptForReplay)));
    this.incomplete ||= statuses.includes('incomplete');
    this.usage = usage && usageOf(usage);
    this.ended = true;
  }
}

function usageOf(counts: z.infer<typeof countsSchema>): Usage {
  return usageFrom({
    input: counts.input_tokens,
    output: counts.output_tokens,
    total: counts.total_tokens,
    cached: counts.input_tokens_details?.cached_tokens,
    written: counts.input_tokens_details?.cache_write_tokens,
  });
}

export function textOf(output: ResponsesOpaque): string {
  const messages = output.filter((item) => item.type === 'message');
  return messages.map(({ text }) => text).join('\n\n');
}

function keptForReplay(item: Item): ResponsesOpaque {
  const { type, id, phase, content = [], summary = [], encrypted_content } = item;
  if (type === 'function_call') return [{ type, id }];
  if (type === 'message') {
    const text = content.map((part) => part.text ?? part.refusal ?? '').join('');
    return [{ type, id, phase, text }];
  }
  // The service stores nothing, so it could not find reasoning that the item does not carry.
  if (type === 'reasoning' && encrypted_content) return [{ type, id, summary, encrypted_content }];
  return [];
}
