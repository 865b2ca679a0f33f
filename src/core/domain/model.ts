import * as z from 'zod';
import type { Attachment, NewImage } from './attachments';

/**
 * What a provider wants back unchanged (reasoning, signatures). It is replayed only to the model
 * that `issuer` names.
 */
export const opaqueSchema = z.object({
  issuer: z.string(),
  data: z.unknown(),
  /** A digest of the input that it answered, if it is valid after no other. */
  boundTo: z.string().optional(),
});
export type Opaque = z.infer<typeof opaqueSchema>;

export const toolCallSchema = z.object({
  /** Ours, never the model's: nine letters and digits, unique in the run. */
  id: z.string(),
  name: z.string(),
  /** As the model wrote them, which may not be JSON. */
  arguments: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export interface UserItem {
  readonly role: 'user';
  readonly text: string;
  /** In a run's state. A model is sent them as part of `text`, and as `images`. */
  readonly attachments?: readonly Attachment[];
  readonly images?: readonly NewImage[];
}

/** An item is never changed once it exists, so its wire form may be cached by identity. */
export type ConversationItem =
  | UserItem
  | {
      readonly role: 'assistant';
      readonly text: string;
      readonly calls: readonly ToolCall[];
      readonly opaque?: Opaque;
    }
  | { readonly role: 'tool'; readonly callId: string; readonly text: string };

export function attachmentsIn(items: readonly ConversationItem[]): Attachment[] {
  return items.flatMap((item) => (item.role === 'user' ? (item.attachments ?? []) : []));
}

export const toolSpecSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof toolSpecSchema>;

export interface ModelRequest {
  instructions: string;
  items: readonly ConversationItem[];
  tools: readonly ToolSpec[];
  /** No call is wanted. The tools are there because the cached input starts with them. */
  textOnly?: boolean;
  maxOutputTokens?: number;
}

export const reasoningLevelSchema = z.enum([
  'none',
  'minimal',
  'low',
  'medium',
  'high',
  'xhigh',
  'max',
]);
export type ReasoningLevel = z.infer<typeof reasoningLevelSchema>;

export const usageSchema = z.object({
  /** All of the input, cached or not. */
  inputTokens: z.number(),
  /** With the reasoning. */
  outputTokens: z.number(),
  /** The part of the input that was read from the service's cache. */
  cachedTokens: z.number().optional(),
  /** The part that was written to it, where the service charges for that. */
  cacheWriteTokens: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export interface ModelReply {
  text: string;
  calls: Omit<ToolCall, 'id'>[];
  /** The reply hit an output limit or a filter, so nothing in it may be executed. */
  cutOff: boolean;
  usage?: Usage;
  opaque?: Opaque;
  /**
   * Something that the user should know, such as a server that silently dropped part of the input.
   */
  warning?: string;
}

export interface ModelCallOptions {
  signal: AbortSignal;
  onText: (delta: string) => void;
}

export interface Model {
  readonly name: string;
  /** It is known beforehand that no image can reach it. */
  readonly isTextOnly?: boolean;
  /** In tokens, where the service tells. Never rejects. */
  contextWindow(): Promise<number | undefined>;
  /** One attempt. Rejects with a ModelError, or with the signal's reason once that is aborted. */
  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelReply>;
}

export const modelErrorKindSchema = z.enum([
  'auth',
  'quota',
  'not-found',
  'bad-request',
  'unreachable',
  'rate-limit',
  'server',
  'interrupted',
  'context-overflow',
  /**
   * The model has adjusted how it talks to this service (another API, one field fewer), so the same
   * request can go again.
   */
  'adjusted',
]);
export type ModelErrorKind = z.infer<typeof modelErrorKindSchema>;

/** The message names the cause and what the user can do, and holds no key. */
export class ModelError extends Error {
  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    readonly hints: { retryAfterMs?: number; contextWindow?: number } = {},
  ) {
    super(message);
  }
}
