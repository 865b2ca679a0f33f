// How the run stood after each turn, so that it can go back there. What happened in the world is no
// part of a moment: costs, test runs and the outcomes of commands stay as they are.
import { UsageError } from '../domain/errors';
import type { RunEvent } from '../domain/events';
import type { RunOptions } from '../domain/options';
import type { Moment, MutableRunState, RunState, TimelineEntry, Turn } from '../domain/state';
import { counted } from '../util/wording';

/** The timeline without what was left behind by going back. */
export function presentTimeline({ timeline, left }: RunState): readonly TimelineEntry[] {
  return left.size === 0 ? timeline : timeline.filter((entry) => !left.has(entry));
}

export function presentTurns(state: RunState): Turn[] {
  return turnsAmong(presentTimeline(state));
}

export function leftTurns({ left }: RunState): Turn[] {
  return turnsAmong([...left]);
}

function turnsAmong(entries: readonly TimelineEntry[]): Turn[] {
  return entries.flatMap((entry) => (entry.kind === 'turn' ? entry.turn : []));
}

/** The latest turn that counts, unless the user has said or accepted something since. */
export function turnStoodAfter(state: RunState): number | undefined {
  const latest = presentTurns(state).at(-1)?.number;
  if (latest === undefined || state.unread) return undefined;
  const moment = momentAfter(state, latest);
  const left = leftAt(state, moment);
  const hasSpoken = presentTimeline(state).some(
    (entry) => isUsersMessage(entry) && left.has(entry),
  );
  return hasSpoken || state.plan !== moment.plan ? undefined : latest;
}

/** The turns that going to that moment would leave behind. */
export function turnsLeftBy(state: RunState, moment: Moment): Turn[] {
  const left = leftAt(state, moment);
  return turnsAmong(presentTimeline(state).filter((entry) => left.has(entry)));
}

/** Those that needed approval, each once. They can have effects that no undo takes back. */
export function approvedCommandsIn(turns: Turn[]): string[] {
  const intents = turns.flatMap(({ actions }) => actions.flatMap(({ intent }) => intent ?? []));
  const approved = intents.filter(({ approval }) => approval !== 'not-needed');
  return [...new Set(approved.flatMap(({ command }) => command ?? []))];
}

export function momentAfter(state: RunState, turn: number): Moment {
  const moment = state.moments.get(turn);
  if (moment) return moment;
  // The run is live, or was cut off.
  if (turn === state.endingTurn) return momentOfLatestTurn(state);
  throw new UsageError(
    `This run has no turn ${turn}: it has ${counted(state.turns.length, 'turn')}.`,
  );
}

/** Every moment to which the run can still go. */
export function reachableMoments({ moments, redoStack }: RunState): Moment[] {
  return [...moments.values(), ...redoStack.flatMap(({ wentBack }) => wentBack?.from ?? [])];
}

/** A moment shares what it names with the state, which replaces these values and never alters them. */
export function presentMoment(state: RunState): Moment {
  const { instructions, tools, items, inbox } = state.main;
  const { options, notes, stop, verified, waivers, approvedPaths, opinions, left, unread } = state;
  return {
    historyLength: state.historyLength,
    timelineLength: state.timeline.length,
    left,
    conversation: { instructions, tools, items, length: items.length, tail: [...inbox] },
    unread,
    notes,
    plan: state.plan,
    stop,
    options,
    base: { snapshot: state.base, environment: state.baseEnvironment },
    followUps: [...state.followUps],
    verified,
    wasUndone: wasVerifiedUndone(state),
    waivers,
    approvedPaths,
    opinions,
  };
}

/** Some of what was verified has been taken back since. */
export function wasVerifiedUndone({ verified, redoStack }: RunState): boolean {
  return verified !== undefined && redoStack.some(({ number }) => number > verified.undoCount);
}

/** What the user has said since the turn began belongs to the next one. */
function momentOfLatestTurn(state: RunState): Moment {
  const { timeline, main } = state;
  const moment = presentMoment(state);
  if (!state.unread) return moment;

  const said = timeline.slice(state.entriesSent).filter(isUsersMessage);
  const length = main.items.findLastIndex(({ role }) => role === 'assistant') + 1;
  const tail = [...main.items.slice(length), ...main.inbox].filter(
    ({ role, text }) => role !== 'user' || !said.some((entry) => entry.text === text),
  );
  return {
    ...moment,
    left: new Set([...moment.left, ...said]),
    conversation: { ...moment.conversation, length, tail },
    unread: false,
  };
}

function isUsersMessage(entry: TimelineEntry): entry is TimelineEntry & { kind: 'message' } {
  return entry.kind === 'message' && entry.from === 'user';
}

/** A turn lasts until the next thing begins, so it holds the verdicts that it led to. */
export function noteMomentBefore(state: MutableRunState, event: RunEvent): void {
  const turn = state.endingTurn;
  if (turn === undefined) return;
  const endsTurn = beginsSomethingNew(event);
  if (!state.moments.has(turn) && (endsTurn || event.type === 'resumed')) noteMoment(state);
  if (endsTurn) state.endingTurn = undefined;
}

export function noteMoment(state: MutableRunState): void {
  if (state.endingTurn === undefined) return;
  state.moments.set(state.endingTurn, momentOfLatestTurn(state));
}

function beginsSomethingNew(event: RunEvent): boolean {
  switch (event.type) {
    case 'request-sent':
    case 'replied':
    case 'output-cleared':
    case 'summarised':
      return event.thread === undefined;
    default:
      return event.type === 'followed-up' || event.type === 'restore-started';
  }
}

/** Puts back the conversation and the claim. `stayed`: the files that did not come along. */
export function goTo(state: MutableRunState, moment: Moment, stayed: readonly string[]): void {
  const { instructions, tools, items, length, tail } = moment.conversation;
  state.main = {
    ...state.main,
    instructions,
    tools,
    items: [...items.slice(0, length), ...tail],
    open: [],
    inbox: [],
    awaitsReply: false,
  };
  state.left = leftAt(state, moment);
  state.unread = moment.unread;
  state.notes = moment.notes;
  state.plan = moment.plan;
  state.stop = moment.stop;

  state.options = { ...state.options, ...claimIn(moment.options) };
  state.optionsAsTold = moment.options;
  state.base = moment.base.snapshot;
  state.baseEnvironment = moment.base.environment;
  state.comparisons.clear();
  state.followUps = [...moment.followUps];
  state.verified = moment.verified;
  state.waivers = new Set(moment.waivers);
  state.opinions = new Map(moment.opinions);
  const stillApproved = [...state.approvedPaths].filter(([path]) => stayed.includes(path));
  state.approvedPaths = new Map([...moment.approvedPaths, ...stillApproved]);
}

function leftAt({ timeline }: RunState, moment: Moment): Set<TimelineEntry> {
  return new Set([...moment.left, ...timeline.slice(moment.timelineLength)]);
}

/** The model, the budgets and the way to test stay as the user last set them. */
function claimIn(options: RunOptions): Partial<RunOptions> {
  const { kind, scope, targets, noProof, allowPreexisting, acceptTestChanges } = options;
  return { kind, scope, targets, noProof, allowPreexisting, acceptTestChanges };
}
