import * as z from 'zod';
import type { ModelReply, Usage } from '../domain/model';
import { CallAccumulator, callFragmentSchema } from './chat-calls';
import { ServiceFailure } from './classify';
import { ifValid, tokenCountSchema } from './json';
import type { ReplyReader } from './protocol';
import { checkCallCount } from './read-reply';

const reasoningDetailSchema = z.record(z.string(), z.unknown());
type ReasoningDetail = z.infer<typeof reasoningDetailSchema>;

/** What a Chat Completions service wants back with its own message. */
export const chatOpaqueSchema = z.object({
  reasoningContent: z.string().optional(),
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
  reasoning_details: ifValid(z.array(reasoningDetailSchema)),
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
  usage: ifValid(
    z.object({ prompt_tokens: tokenCountSchema, completion_tokens: tokenCountSchema }),
  ),
});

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
    if (usage?.prompt_tokens)
      this.usage = { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
    const { delta, message, finish_reason: reason, error } = choices?.[0] ?? {};
    if (error || GAVE_UP.test(reason ?? ''))
      throw new ServiceFailure(
        JSON.stringify({ error: error ?? `The reply ended with "${reason}".` }),
      );
    if (delta) this.takeDelta(delta);
    else if (message)
      this.takeDelta({
        ...message,
        tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })),
      });
    if (reason && !CUT_OFF.test(this.finishReason)) this.finishReason = reason;
    if (reason || (message && !delta)) this.ended = true;
  }

  reply(): ModelReply {
    const { calls } = this.accumulator;
    // Some servers call it "stop" when they cut a call short.
    const stoppedMidCall = this.finishReason === 'stop' && calls.at(-1)?.progress.state === 'open';
    const data = {
      ...this.opaque,
      ...(calls.some((call) => call.extraContent) && {
        extraContent: calls.map((call) => call.extraContent ?? null),
      }),
    };
    return {
      text: this.text,
      calls: calls.map((call) => ({ name: call.name, arguments: call.arguments || '{}' })),
      cutOff: stoppedMidCall || CUT_OFF.test(this.finishReason),
      usage: this.usage,
      opaque: Object.keys(data).length > 0 ? { issuer: this.issuer, data } : undefined,
    };
  }

  private takeDelta(delta: z.infer<typeof deltaSchema>): void {
    const content = Array.isArray(delta.content)
      ? delta.content.map((part) => part.text ?? '').join('')
      : delta.content;
    const text = content || delta.refusal;
    if (text) {
      this.text += text;
      this.onText(text);
    }
    for (const fragment of delta.tool_calls ?? []) {
      this.accumulator.add(fragment);
      checkCallCount(this.accumulator.count);
    }
    if (typeof delta.reasoning_content === 'string')
      this.opaque.reasoningContent = (this.opaque.reasoningContent ?? '') + delta.reasoning_content;
    for (const detail of delta.reasoning_details ?? [])
      addDetail((this.opaque.reasoningDetails ??= []), detail);
  }
}

/** OpenRouter streams a block of reasoning in pieces, with the signature of the whole on the last. */
function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1);
  const field =
    piece.type === 'reasoning.text'
      ? 'text'
      : piece.type === 'reasoning.summary'
        ? 'summary'
        : undefined;
  if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) {
    details.push(piece);
    return;
  }
  const textOf = (detail: ReasoningDetail): string =>
    typeof detail[field] === 'string' ? detail[field] : '';
  const given = Object.entries(piece).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(given), { [field]: textOf(last) + textOf(piece) });
}
