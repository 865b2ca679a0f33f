import * as z from 'zod';
import type { Usage } from '../domain/model';
import { ifValid, tokenCountSchema } from './service-json';

/** How both of OpenAI's APIs break the input down. */
export const inputDetailsSchema = ifValid(
  z.object({
    cached_tokens: ifValid(tokenCountSchema),
    cache_write_tokens: ifValid(tokenCountSchema),
  }),
);

interface Counts {
  input: number;
  output: number;
  total?: number;
  cached?: number;
  written?: number;
}

/** Makes a service's counts agree with one another, so that no cost can come out negative. */
export function usageFrom({ input, output, total = 0, cached = 0, written = 0 }: Counts): Usage {
  // Gemini and xAI count thinking in the total alone.
  const usage: Usage = { inputTokens: input, outputTokens: Math.max(output, total - input) };
  const cachedTokens = Math.min(cached, input);
  const cacheWriteTokens = Math.min(written, input - cachedTokens);
  if (cachedTokens > 0) usage.cachedTokens = cachedTokens;
  if (cacheWriteTokens > 0) usage.cacheWriteTokens = cacheWriteTokens;
  return usage;
}
