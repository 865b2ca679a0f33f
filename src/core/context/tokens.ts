import type { ModelRequest } from '../domain/model';

const BYTES_PER_TOKEN = 4;
/** Roles, ids and other framing. */
const FRAMING_TOKENS = 12;
const sizes = new WeakMap<object, number>();

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** For an item or a list of tools, neither of which ever changes. */
export function tokensOf(value: object): number {
  const size = sizes.get(value) ?? tokensIn(JSON.stringify(value)) + FRAMING_TOKENS;
  sizes.set(value, size);
  return size;
}

export function estimateTokens({ instructions, tools, items }: ModelRequest): number {
  const itemTokens = items.reduce((sum, item) => sum + tokensOf(item), 0);
  return tokensIn(instructions) + tokensOf(tools) + itemTokens;
}
