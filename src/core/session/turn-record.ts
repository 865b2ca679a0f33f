import { UsageError } from '../domain/errors';
import type { RunEvent } from '../domain/events';
import type { TurnRecord } from '../domain/session';
import type { Action } from '../domain/state';
import { counted } from '../util/wording';
import type { RunContext } from '../evidence';
import { Journal } from '../journal';
import { applyEvent, initialState } from '../state';

type Seen = Pick<TurnRecord, 'model' | 'input' | 'cuts' | 'failedAttempts'>;

/** Replays the journal up to a turn's request. The turn after the last can be shown too, if a request for it was sent. */
export async function turnRecord(
  { log, store, workspace }: RunContext,
  number: number,
): Promise<TurnRecord> {
  const [started, ...events] = await new Journal(store.journalPath(log.state.id)).read();
  const state = initialState(started);
  const cuts: string[] = [];
  const failedAttempts: string[] = [];
  let seen: Seen | undefined;
  for (const event of events) {
    if (state.totals.turns >= number) break;
    const isThisTurn = state.totals.turns === number - 1;
    const cut = cutBy(event);
    if (cut) cuts.push(`Before turn ${state.totals.turns + 1}: ${cut}`);
    if (isThisTurn && event.type === 'request-failed')
      failedAttempts.push(`${event.kind}: ${event.message}`);
    if (
      isThisTurn &&
      event.type === 'request-sent' &&
      event.purpose === 'turn' &&
      event.thread === undefined
    ) {
      const { instructions, tools, items } = state.main;
      seen = {
        model: event.model,
        input: { instructions, tools, items: items.slice(0, event.items) },
        cuts: [...cuts],
        failedAttempts,
      };
    }
    applyEvent(state, event);
  }
  if (!seen)
    throw new UsageError(
      `This run has no turn ${number}: it has ${counted(log.state.turns.length, 'turn')}.`,
    );

  const turn = log.state.turns[number - 1];
  const describe = async ({
    call,
    status,
    result,
  }: Action): Promise<TurnRecord['calls'][number]> => ({
    name: call.name,
    arguments: call.arguments,
    status,
    output: result?.output,
    raw: result?.raw && (await workspace.load(result.raw.hash)).toString(),
  });
  return {
    number,
    ...seen,
    text: turn?.text ?? '',
    calls: await Promise.all(turn?.actions.map(describe) ?? []),
  };
}

function cutBy(event: RunEvent): string | undefined {
  if (event.type === 'output-cleared' && event.thread === undefined)
    return `tool output was cleared from the first ${counted(event.items, 'message')}.`;
  if (event.type === 'summarised' && event.thread === undefined)
    return `a summary replaced the first ${counted(event.items, 'message')}.`;
  return undefined;
}
