import { StoreError } from '../domain/errors';
import type { Stop } from '../domain/events';
import type { Agent } from './agent';

const LIMIT_MS = 15_000;
const OUTPUT_TOKENS = 600;
const REQUEST =
  'The budget is spent, and the run stops here. In a few lines for the user: what is confirmed, what is not done, and what should come next? Call no tool.';

/** One last request without tools, unless the last turn has just given an account. */
export async function withWrapUp(
  { run: { log, host }, model, window }: Agent,
  stop: Stop,
  cancel: AbortSignal,
): Promise<Stop> {
  const { main, turns, totalsAtResume } = log.state;
  const last = turns.length > totalsAtResume.turns ? turns.at(-1) : undefined;
  if (last?.actions.length === 0 && last.text.trim() && !last.cutOff)
    return { ...stop, modelSummary: last.text };
  const finish = last?.actions.findLast(({ call }) => call.name === 'finish');
  const given = finish && summaryIn(finish.call.arguments);
  if (given) return { ...stop, modelSummary: given };

  host.onProgress?.({ type: 'activity', text: 'Asking for a summary' });
  try {
    await window.fit(main, undefined, () => Promise.resolve(undefined));
    const sent = { purpose: 'wrap-up', items: main.items.length, suffix: REQUEST } as const;
    return {
      ...stop,
      modelSummary: await model.aside(sent, OUTPUT_TOKENS, AbortSignal.any([cancel, timeLimit()])),
    };
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return stop;
  }
}

/** `AbortSignal.timeout` can be collected before it fires while only `AbortSignal.any` refers to it. */
function timeLimit(): AbortSignal {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), LIMIT_MS).unref();
  return limit.signal;
}

function summaryIn(json: string): string | undefined {
  try {
    const { summary } = JSON.parse(json) as { summary?: unknown };
    return typeof summary === 'string' ? summary : undefined;
  } catch {
    return undefined;
  }
}
