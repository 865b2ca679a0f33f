import type { OpenAI } from 'openai/client';
import type { ConversationItem, ModelReply, ModelRequest } from '../domain/model';
import { isObject, parseJson } from './json';

/** One way of talking to a model: Chat Completions or Responses. */
export interface Protocol {
  send(client: OpenAI, request: ModelRequest): Promise<Response>;
  newReader(onText: (delta: string) => void): ReplyReader;
}

/** Builds one reply from its events. */
export interface ReplyReader {
  /** Takes an event of a stream, or the whole answer of a server that does not stream. Throws if it reports a failure. */
  take(event: Record<string, unknown>): void;
  /** The service has said that the reply is over. Until then, nothing in it may be used. */
  readonly ended: boolean;
  reply(): ModelReply;
}

/** An empty reply is left out of the history: services refuse it, and a small model copies any placeholder for it. */
export function saysSomething(item: ConversationItem): boolean {
  return item.role !== 'assistant' || item.calls.length > 0 || /\S/.test(item.text);
}

/** Services refuse empty text, and half a surrogate pair, which cutting a long output can leave. */
export function sendableText(text: string, ifEmpty = '(empty)'): string {
  return text.trim() ? text.replace(/\p{Surrogate}/gu, '\uFFFD') : ifEmpty;
}

/** Broken arguments in the history would get every later request refused. */
export function sendableArguments(text: string): string {
  return isObject(parseJson(text)) ? sendableText(text, '{}') : '{}';
}

/** So would a name that the model garbled. */
export function sendableName(name: string): string {
  return name.slice(0, 64).replace(/[^\w-]/g, '_') || 'unnamed';
}

/** Some servers send arguments as an object, not as its JSON. */
export function argumentsText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Every request repeats the conversation, so each item is converted only once. */
export function oncePerItem<Wire extends object>(
  convert: (item: ConversationItem) => Wire,
): (item: ConversationItem) => Wire {
  const converted = new WeakMap<ConversationItem, Wire>();
  return (item) => {
    const wire = converted.get(item) ?? convert(item);
    converted.set(item, wire);
    return wire;
  };
}
