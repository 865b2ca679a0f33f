import { StoreError } from '../domain/errors';
import type { Stop } from '../domain/events';
import { withoutThoughts } from '../models';
import type { Agent } from './agent';

const LIMIT_MS = 15_000;
const OUTPUT_TOKENS = 600;
const REQUEST =
  'The budget is spent, and the run stops here. In a few lines for the user: what is confirmed, what is not done, and what should come next? Call no tool.';

/** Adds the model's own account of the run to a stop. */
export async function withWrapUp(agent: Agent, stop: Stop, cancel: AbortSignal): Promise<Stop> {
  const modelSummary = summaryOfLastTurn(agent) || (await askForSummary(agent, cancel));
  return { ...stop, modelSummary };
}

function summaryOfLastTurn({ run, toolbox }: Agent): string | undefined {
  const { turns, totalsAtResume } = run.log.state;
  const last = turns.at(-1);
  if (!last || last.number <= totalsAtResume.turns) return undefined;
  const said = withoutThoughts(last.text);
  const isPlainAnswer = last.actions.length === 0 && said.trim() !== '' && !last.cutOff;
  if (isPlainAnswer) return said;
  const summaries = last.actions.flatMap(({ call }) => toolbox.summaryIn(call) ?? []);
  return summaries.at(-1);
}

/** One last request, for a text alone. The run ends as well without its answer. */
async function askForSummary(agent: Agent, cancel: AbortSignal): Promise<string | undefined> {
  const { run, model, window } = agent;
  const { main } = run.log.state;
  run.host.onProgress?.({ type: 'activity', text: 'Asking for a summary' });
  try {
    const withoutSummary = (): Promise<undefined> => Promise.resolve(undefined);
    await window.fit(main, undefined, withoutSummary);
    const sent = { purpose: 'wrap-up', items: main.items.length, suffix: REQUEST } as const;
    return await model.aside(sent, OUTPUT_TOKENS, AbortSignal.any([cancel, timeLimit()]));
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return undefined;
  }
}

/** `AbortSignal.timeout` can be collected before it fires if only `AbortSignal.any` holds it. */
function timeLimit(): AbortSignal {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), LIMIT_MS).unref();
  return limit.signal;
}
