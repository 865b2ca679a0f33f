// Claude signs its thinking together with all that came before it, and refuses it after anything
// else. Clearing output, a summary and new instructions all change what came before.
import { createHash } from 'node:crypto';
import type { ConversationItem, ModelReply, ModelRequest } from './model';

const DIGEST_LENGTH = 16;
const itemDigests = new WeakMap<ConversationItem, string>();

/** By its name, at any service or gateway. */
export function isClaude(model: string): boolean {
  return /claude|anthropic\//i.test(model);
}

/** Makes the request without the reasoning that has lost its history, and binds the reply's. */
export async function withBoundReasoning(
  request: ModelRequest,
  complete: (request: ModelRequest) => Promise<ModelReply>,
): Promise<ModelReply> {
  const items: ConversationItem[] = [];
  let history = digestOf(JSON.stringify([request.instructions, request.tools]));
  for (const item of request.items) {
    items.push(keptAfter(history, item));
    history = digestOf(history + itemDigest(item));
  }
  const reply = await complete({ ...request, items });
  if (!reply.opaque) return reply;
  return { ...reply, opaque: { ...reply.opaque, boundTo: history } };
}

function keptAfter(history: string, item: ConversationItem): ConversationItem {
  if (item.role !== 'assistant') return item;
  const { boundTo = history } = item.opaque ?? {};
  return boundTo === history ? item : { ...item, opaque: undefined };
}

/** Earlier reasoning is no part of what a signature covers. */
function itemDigest(item: ConversationItem): string {
  const digest = itemDigests.get(item) ?? digestOf(JSON.stringify(contentOf(item)));
  itemDigests.set(item, digest);
  return digest;
}

/** As lists, since the order of an object's keys can change on its way through the journal. */
function contentOf(item: ConversationItem): unknown[] {
  const calls = item.role === 'assistant' ? item.calls : [];
  return [item.role, item.text, calls.map((call) => [call.id, call.name, call.arguments])];
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, DIGEST_LENGTH);
}
