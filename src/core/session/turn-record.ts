import { wholeMessage } from '../context';
import { UsageError } from '../domain/errors';
import type { EventOf, RunEvent } from '../domain/events';
import type { ConversationItem } from '../domain/model';
import type { TurnRecord } from '../domain/session';
import type { Action } from '../domain/state';
import type { RunContext } from '../evidence';
import { Journal, type StoredEvents } from '../journal';
import { applyEvent, initialState, leftTurns } from '../state';
import { counted } from '../util/wording';
import type { Workspace } from '../workspace';

type TurnRequest = Pick<
  TurnRecord,
  'model' | 'input' | 'cuts' | 'failedAttempts' | 'withheldImages'
>;

/** The turn after the last can be shown too, if a request for it was sent. */
export async function turnRecord(run: RunContext, number: number): Promise<TurnRecord> {
  const { id, turns } = run.log.state;
  const events = await new Journal(run.store.journalPath(id)).read();
  const request = replayRequest(events, number);
  if (!request) {
    throw new UsageError(
      `This run has no turn ${number}: it has ${counted(turns.length, 'turn')}.`,
    );
  }
  const { text = '', actions = [] } = turns[number - 1] ?? {};
  const calls = await Promise.all(actions.map((action) => describeCall(run.workspace, action)));
  const withheld = new Set(request.withheldImages);
  const items = request.input.items.map((item) => asSent(item, withheld));
  return { number, ...request, input: { ...request.input, items }, text, calls };
}

function asSent(item: ConversationItem, withheld: ReadonlySet<string>): ConversationItem {
  return item.role === 'user' ? { ...item, text: wholeMessage(item, withheld) } : item;
}

/** Replays the journal up to the last request for that turn. */
function replayRequest(
  [started, ...events]: StoredEvents,
  number: number,
): TurnRequest | undefined {
  const state = initialState(started);
  const cuts: { turn: number; text: string }[] = [];
  const failedAttempts: string[] = [];
  let request: TurnRequest | undefined;
  for (const event of events) {
    const comingTurn = state.totals.turns + 1;
    if (comingTurn > number) break;
    const cut = describeCut(event);
    if (cut) cuts.push({ turn: comingTurn, text: `Before turn ${comingTurn}: ${cut}` });
    if (comingTurn === number && event.type === 'request-failed') {
      failedAttempts.push(`${event.kind}: ${event.message}`);
    }
    if (comingTurn === number && isTurnRequest(event)) {
      const { instructions, tools, items } = state.main;
      const input = { instructions, tools, items: items.slice(0, event.items) };
      const left = new Set(leftTurns(state).map((turn) => turn.number));
      const inForce = cuts.filter(({ turn }) => !left.has(turn)).map(({ text }) => text);
      request = { model: event.model, input, cuts: inForce, failedAttempts };
    }
    if (request && event.type === 'images-withheld') request.withheldImages = event.hashes;
    applyEvent(state, event);
  }
  return request;
}

function isTurnRequest(event: RunEvent): event is EventOf<'request-sent'> {
  return event.type === 'request-sent' && event.purpose === 'turn' && event.thread === undefined;
}

function describeCut(event: RunEvent): string | undefined {
  if (event.type === 'output-cleared' && event.thread === undefined) {
    return `tool output was cleared from the first ${counted(event.items, 'message')}.`;
  }
  if (event.type === 'summarised' && event.thread === undefined) {
    return `a summary replaced the first ${counted(event.items, 'message')}.`;
  }
  return undefined;
}

async function describeCall(
  workspace: Workspace,
  { call, status, result }: Action,
): Promise<TurnRecord['calls'][number]> {
  const raw = result?.raw && (await workspace.load(result.raw.hash));
  return {
    name: call.name,
    arguments: call.arguments,
    status,
    output: result?.output,
    raw: raw?.toString(),
  };
}
