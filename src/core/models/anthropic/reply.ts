import * as z from 'zod';
import { ModelError, type ModelReply, type Usage } from '../../domain/model';
import type { ReplyReader } from '../protocol-types';
import { checkCallCount } from '../read-reply';
import { argumentsText, ifValid, isUnclosedJson, tokenCountSchema } from '../service-json';
import { usageFrom } from '../usage';

/** A reply's blocks. Its calls are in the conversation, so only their places are kept. */
export const anthropicOpaqueSchema = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
    z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool_use') }),
  ]),
);
export type AnthropicOpaque = z.infer<typeof anthropicOpaqueSchema>;

const textOrNone = z
  .string()
  .nullish()
  .transform((text) => text ?? '');
/** The fields that grow. A block starts with them, and each delta adds to one. */
const piecesSchema = z.object({
  text: textOrNone,
  thinking: textOrNone,
  signature: textOrNone,
  partial_json: textOrNone,
});
const PIECES = piecesSchema.keyof().options;
const blockSchema = piecesSchema.extend({
  type: z.string(),
  name: textOrNone,
  input: z.unknown().optional(),
  data: ifValid(z.string()),
});
type Block = z.infer<typeof blockSchema>;

const countsSchema = z.object({
  input_tokens: ifValid(tokenCountSchema),
  cache_read_input_tokens: ifValid(tokenCountSchema),
  cache_creation_input_tokens: ifValid(tokenCountSchema),
  output_tokens: ifValid(tokenCountSchema),
});
type Counts = z.infer<typeof countsSchema>;

const messageSchema = z.object({
  content: z.array(blockSchema).nullish(),
  stop_reason: z.string().nullish(),
  usage: ifValid(countsSchema),
});
const blockStartSchema = z.object({ index: z.number(), content_block: blockSchema });
const blockDeltaSchema = z.object({ index: z.number(), delta: piecesSchema });
const messageDeltaSchema = z.object({ delta: messageSchema, usage: ifValid(countsSchema) });

/** Any other reason is a limit or a refusal, known to us or not. */
const WHOLE_REPLY = ['end_turn', 'tool_use', 'stop_sequence'];

export class AnthropicReplyReader implements ReplyReader {
  ended = false;
  private readonly blocks: Block[] = [];
  private readonly byIndex = new Map<number, Block>();
  private callCount = 0;
  private stopReason = 'end_turn';
  private counts: Counts = {};

  constructor(
    private readonly issuer: string,
    private readonly onText: (delta: string) => void,
  ) {}

  take(event: Record<string, unknown>): void {
    switch (event.type) {
      case 'message_start':
        return this.count(messageSchema.parse(event.message).usage);
      case 'content_block_start':
        return this.open(blockStartSchema.parse(event));
      case 'content_block_delta':
        return this.extend(blockDeltaSchema.parse(event));
      case 'message_delta':
        return this.update(messageDeltaSchema.parse(event));
      case 'message_stop':
        this.ended = true;
        return;
      // A server that does not stream sends the message itself.
      case 'message':
        return this.takeWhole(messageSchema.parse(event));
    }
  }

  reply(): ModelReply {
    const kept = this.blocks.flatMap(keptForReplay);
    const hasThinking = kept.some(({ type }) => type !== 'text' && type !== 'tool_use');
    const calls = this.blocks.filter(({ type }) => type === 'tool_use').map(callOf);
    const stoppedMidCall = isUnclosedJson(calls.at(-1)?.arguments ?? '');
    return {
      text: textOf(kept),
      calls,
      cutOff: stoppedMidCall || !WHOLE_REPLY.includes(this.stopReason),
      usage: usageOf(this.counts),
      opaque: hasThinking ? { issuer: this.issuer, data: kept } : undefined,
    };
  }

  private open({ index, content_block: block }: z.infer<typeof blockStartSchema>): void {
    this.blocks.push(block);
    this.byIndex.set(index, block);
    if (block.type === 'tool_use') checkCallCount(++this.callCount);
    if (block.type === 'text' && block.text) this.onText(block.text);
  }

  private extend({ index, delta }: z.infer<typeof blockDeltaSchema>): void {
    const block = this.byIndex.get(index);
    if (!block) {
      throw new ModelError(
        'interrupted',
        'The model service added to a block that it never began.',
      );
    }
    for (const field of PIECES) block[field] += delta[field];
    if (block.type === 'text' && delta.text) this.onText(delta.text);
  }

  private update({ delta, usage }: z.infer<typeof messageDeltaSchema>): void {
    this.count(usage);
    if (!delta.stop_reason) return;
    // A later reason does not make up for a cut.
    if (WHOLE_REPLY.includes(this.stopReason)) this.stopReason = delta.stop_reason;
    this.ended = true;
  }

  private takeWhole(message: z.infer<typeof messageSchema>): void {
    for (const [index, block] of (message.content ?? []).entries()) {
      this.open({ index, content_block: block });
    }
    this.update({ delta: message, usage: message.usage });
    this.ended = true;
  }

  /** Counts are running totals, and a later event may leave some out or give them as zero. */
  private count(latest: Counts = {}): void {
    const given = Object.entries(latest).filter(([, tokens]) => tokens);
    this.counts = { ...this.counts, ...Object.fromEntries(given) };
  }
}

export function textOf(blocks: AnthropicOpaque): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
}

function callOf({ name, partial_json, input }: Block): ModelReply['calls'][number] {
  return { name, arguments: partial_json || argumentsText(input) || '{}' };
}

function keptForReplay({ type, text, thinking, signature, data }: Block): AnthropicOpaque {
  if (type === 'text') return [{ type, text }];
  if (type === 'tool_use') return [{ type }];
  if (type === 'thinking') return [{ type, thinking, signature }];
  if (type === 'redacted_thinking' && data) return [{ type, data }];
  return [];
}

/** Here `input_tokens` is only what was neither read from the cache nor written to it. */
function usageOf(counts: Counts): Usage | undefined {
  const { input_tokens: fresh = 0, output_tokens: output = 0 } = counts;
  const { cache_read_input_tokens: cached = 0, cache_creation_input_tokens: written = 0 } = counts;
  const input = fresh + cached + written;
  return input > 0 ? usageFrom({ input, output, cached, written }) : undefined;
}
