import { type Attachment, tokensOfImage } from '../domain/attachments';
import type { ConversationItem, ModelRequest } from '../domain/model';

const BYTES_PER_TOKEN = 4;
/** Roles, ids and other framing. */
const FRAMING_TOKENS = 12;
const sizes = new WeakMap<object, number>();

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** For a value that never changes. */
function tokensAsJson(value: object): number {
  const size = sizes.get(value) ?? tokensIn(JSON.stringify(value)) + FRAMING_TOKENS;
  sizes.set(value, size);
  return size;
}

export function tokensOfAttachment(attachment: Attachment): number {
  return attachment.kind === 'image'
    ? tokensOfImage(attachment) + FRAMING_TOKENS
    : tokensAsJson(attachment);
}

export function tokensOf(item: ConversationItem): number {
  if (item.role !== 'user' || !item.attachments) return tokensAsJson(item);
  const words = tokensIn(item.text) + FRAMING_TOKENS;
  return item.attachments.reduce((sum, attachment) => sum + tokensOfAttachment(attachment), words);
}

export function estimateTokens({ instructions, tools, items }: ModelRequest): number {
  const itemTokens = items.reduce((sum, item) => sum + tokensOf(item), 0);
  return tokensIn(instructions) + tokensAsJson(tools) + itemTokens;
}
