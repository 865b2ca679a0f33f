// What every protocol does to a conversation, so that no service refuses it.
import type * as z from 'zod';
import type { ConversationItem } from '../domain/model';
import { isObject, parseServiceJson } from './service-json';

export type AssistantItem = Extract<ConversationItem, { role: 'assistant' }>;

const LONGEST_TOOL_NAME = 64;

/** An empty reply is left out: services refuse it, and a small model copies any placeholder. */
export function saysSomething(item: ConversationItem): boolean {
  return item.role !== 'assistant' || item.calls.length > 0 || /\S/.test(item.text);
}

/** Services refuse empty text, and half a surrogate pair, which cutting a long output can leave. */
export function sendableText(text: string, ifEmpty = '(empty)'): string {
  return text.trim() ? text.replace(/\p{Surrogate}/gu, '\uFFFD') : ifEmpty;
}

/** Broken arguments in the history would get every later request refused. */
export function sendableArguments(text: string): string {
  return isObject(parseServiceJson(text)) ? sendableText(text, '{}') : '{}';
}

/** A garbled name in the history would get every later request refused. */
export function sendableName(name: string): string {
  return name.slice(0, LONGEST_TOOL_NAME).replace(/[^\w-]/g, '_') || 'unnamed';
}

/** The reply's reasoning and signatures, if this model issued them. */
export function opaqueFor<Data>(
  issuer: string,
  { opaque }: AssistantItem,
  schema: z.ZodType<Data>,
): Data | undefined {
  if (opaque?.issuer !== issuer) return undefined;
  return schema.safeParse(opaque.data).data;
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
