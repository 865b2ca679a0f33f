import type { Usage } from '../domain/model';
import type { RunOptions } from '../domain/options';
import type { RunState, Totals } from '../domain/state';

export function noTotals(): Totals {
  return {
    turns: 0,
    toolCalls: 0,
    modelRequests: 0,
    inputTokens: 0,
    outputTokens: 0,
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

export function costOf(
  { inputTokens, outputTokens }: Usage,
  { inputPrice, outputPrice }: RunOptions,
): number | undefined {
  if (inputPrice === undefined && outputPrice === undefined) return undefined;
  return (inputTokens * (inputPrice ?? 0) + outputTokens * (outputPrice ?? 0)) / 1_000_000;
}
