import type { Usage } from '../domain/model';
import type { RunOptions } from '../domain/options';
import type { RunState, Totals } from '../domain/state';

/** Against plain input, as Anthropic and OpenAI list them. */
const CACHE_RATE = { read: 0.1, write: 1.25 };

export function noTotals(): Totals {
  return {
    turns: 0,
    toolCalls: 0,
    modelRequests: 0,
    inputTokens: 0,
    outputTokens: 0,
    cachedTokens: 0,
    cacheWriteTokens: 0,
    risky: 0,
    rejections: 0,
  };
}

/** What counts against the present budget. */
export function spentSinceResume({ totals, totalsAtResume }: RunState): Totals {
  const spent = noTotals();
  const names = Object.keys(spent) as (keyof Totals)[];
  for (const name of names) spent[name] = totals[name] - totalsAtResume[name];
  return spent;
}

/** What counts against the budget of tokens. Input from the cache counts a tenth, as it costs. */
export function weightOf({ inputTokens, outputTokens, cachedTokens = 0 }: Usage): number {
  return inputTokens - cachedTokens + cachedTokens * CACHE_RATE.read + outputTokens;
}

export function costOf(usage: Usage, options: RunOptions): number | undefined {
  if (options.inputPrice === undefined && options.outputPrice === undefined) return undefined;
  const { inputPrice = 0, outputPrice = 0, cachedPrice = inputPrice * CACHE_RATE.read } = options;
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const plainTokens = inputTokens - cachedTokens - cacheWriteTokens;
  const inputCost =
    plainTokens * inputPrice +
    cachedTokens * cachedPrice +
    cacheWriteTokens * inputPrice * CACHE_RATE.write;
  return (inputCost + outputTokens * outputPrice) / 1_000_000;
}
