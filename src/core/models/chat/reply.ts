import * as z from 'zod';
import type { ModelReply, Opaque, Usage } from '../../domain/model';
import { ServiceFailure } from '../classify';
import type { ReplyReader } from '../protocol-types';
import { checkCallCount } from '../read-reply';
import { ifValid, tokenCountSchema } from '../service-json';
import { inputDetailsSchema, usageFrom } from '../usage';
import { CallAccumulator, callFragmentSchema, type StreamedCall } from './calls';

const reasoningDetailSchema = z.record(z.string(), z.unknown());
type ReasoningDetail = z.infer<typeof reasoningDetailSchema>;

/** What a Chat Completions service wants back with its own message. */
export const chatOpaqueSchema = z.object({
  reasoningContent: z.string().optional(),
  reasoning: z.string().optional(),
  reasoningDetails: z.array(reasoningDetailSchema).optional(),
  /** One for each call. */
  extraContent: z.array(z.unknown()).optional(),
});
export type ChatOpaque = z.infer<typeof chatOpaqueSchema>;

const deltaSchema = z.object({
  content: z.union([z.string(), z.array(z.object({ text: ifValid(z.string()) }))]).nullish(),
  refusal: ifValid(z.string()),
  tool_calls: z.array(callFragmentSchema).nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: ifValid(z.string()),
  reasoning_details: ifValid(z.array(reasoningDetailSchema)),
});
type Delta = z.infer<typeof deltaSchema>;

const countsSchema = z.object({
  prompt_tokens: tokenCountSchema,
  completion_tokens: tokenCountSchema,
  total_tokens: ifValid(tokenCountSchema),
  prompt_tokens_details: inputDetailsSchema,
  prompt_cache_hit_tokens: ifValid(tokenCountSchema), // DeepSeek
});

const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: deltaSchema.nullish(),
        message: deltaSchema.nullish(),
        finish_reason: z.string().nullish(),
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: ifValid(countsSchema),
});

// Finish reasons, in each service's own spelling.
const CUT_OFF = /length|max_tokens|content_filter|safety|recitation/i;
const GAVE_UP = /error|abort|insufficient_system_resource|malformed/i;

export class ChatReplyReader implements ReplyReader {
  ended = false;
  private text = '';
  private finishReason = '';
  private usage?: Usage;
  private readonly accumulator = new CallAccumulator();
  private readonly opaque: ChatOpaque = {};

  constructor(
    private readonly issuer: string,
    private readonly onText: (delta: string) => void,
  ) {}

  take(event: Record<string, unknown>): void {
    const { choices, usage } = chunkSchema.parse(event);
    // Some servers repeat a running total, and some send zeros until the end.
    if (usage?.prompt_tokens) this.usage = usageOf(usage);
    const { delta, message, finish_reason: reason, error } = choices?.[0] ?? {};
    if (error || GAVE_UP.test(reason ?? '')) {
      const cause = error ?? `The reply ended with "${reason}".`;
      throw new ServiceFailure(JSON.stringify({ error: cause }));
    }
    if (delta) this.takeDelta(delta);
    else if (message) this.takeWholeMessage(message);
    if (reason) this.finish(reason);
  }

  reply(): ModelReply {
    const { calls } = this.accumulator;
    // Some servers call it "stop" when they cut a call short.
    const stoppedMidCall = this.finishReason === 'stop' && calls.at(-1)?.progress.state === 'open';
    return {
      text: this.text,
      calls: calls.map((call) => ({ name: call.name, arguments: call.arguments || '{}' })),
      cutOff: stoppedMidCall || CUT_OFF.test(this.finishReason),
      usage: this.usage,
      opaque: this.opaqueWith(calls),
    };
  }

  private opaqueWith(calls: StreamedCall[]): Opaque | undefined {
    const data = { ...this.opaque };
    // OpenRouter's details hold the same text, with its signature.
    if (data.reasoningDetails) delete data.reasoning;
    if (calls.some((call) => call.extraContent)) {
      data.extraContent = calls.map((call) => call.extraContent ?? null);
    }
    return Object.keys(data).length > 0 ? { issuer: this.issuer, data } : undefined;
  }

  private finish(reason: string): void {
    // A later "stop" does not make up for a cut.
    if (!CUT_OFF.test(this.finishReason)) this.finishReason = reason;
    this.ended = true;
  }

  private takeWholeMessage(message: Delta): void {
    const numberedCalls = message.tool_calls?.map((call, index) => ({ ...call, index }));
    this.takeDelta({ ...message, tool_calls: numberedCalls });
    this.ended = true;
  }

  private takeDelta(delta: Delta): void {
    const text = contentOf(delta) || delta.refusal;
    if (text) {
      this.text += text;
      this.onText(text);
    }
    for (const fragment of delta.tool_calls ?? []) {
      this.accumulator.add(fragment);
      checkCallCount(this.accumulator.count);
    }
    if (typeof delta.reasoning_content === 'string') {
      this.opaque.reasoningContent = (this.opaque.reasoningContent ?? '') + delta.reasoning_content;
    }
    if (delta.reasoning) this.opaque.reasoning = (this.opaque.reasoning ?? '') + delta.reasoning;
    for (const detail of delta.reasoning_details ?? []) {
      this.opaque.reasoningDetails ??= [];
      addDetail(this.opaque.reasoningDetails, detail);
    }
  }
}

function usageOf(counts: z.infer<typeof countsSchema>): Usage {
  const details = counts.prompt_tokens_details;
  return usageFrom({
    input: counts.prompt_tokens,
    output: counts.completion_tokens,
    total: counts.total_tokens,
    cached: details?.cached_tokens ?? counts.prompt_cache_hit_tokens,
    written: details?.cache_write_tokens,
  });
}

function contentOf({ content }: Delta): string {
  if (Array.isArray(content)) return content.map((part) => part.text ?? '').join('');
  return content ?? '';
}

/** For each type of reasoning that is streamed in pieces, the field that grows. */
const STREAMED_FIELDS = new Map<unknown, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

/** OpenRouter streams a block of reasoning in pieces, and signs the whole on the last one. */
function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1);
  const field = STREAMED_FIELDS.get(piece.type);
  if (!field || !last || !continuesBlock(last, piece)) {
    details.push(piece);
    return;
  }
  const textOf = (detail: ReasoningDetail): string =>
    typeof detail[field] === 'string' ? detail[field] : '';
  const filledFields = Object.entries(piece).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(filledFields), { [field]: textOf(last) + textOf(piece) });
}

function continuesBlock(block: ReasoningDetail, piece: ReasoningDetail): boolean {
  return block.type === piece.type && block.index === piece.index && !block.signature;
}
