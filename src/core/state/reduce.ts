import type { EventOf, RunEvent } from '../domain/events';
import { type Evidence, evidenceKey } from '../domain/evidence';
import type { Usage } from '../domain/model';
import type { MutableRunState } from '../domain/state';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { addChanges, endAction, startAction } from './actions';
import {
  addMessage,
  addReply,
  clearOutput,
  emptyThread,
  endRequest,
  ensureThread,
  summarise,
} from './conversation';
import { addFollowUp, dropFollowUp, moveBase } from './follow-ups';
import { goOn } from './going-back';
import { addToHistory, popUndo, pushUndo } from './history';
import { noteMoment, noteMomentBefore } from './moments';
import { endRestore } from './restoring';
import { noTotals } from './totals';

export function initialState(started: EventOf<'started'>): MutableRunState {
  return {
    id: started.id,
    mode: started.kind,
    root: started.root,
    goal: started.goal,
    options: started.options,
    base: started.base,
    environment: started.environment,
    startedAt: started.at,
    baseEnvironment: started.environment,
    revision: started.revision,
    followUps: [],
    timeline: [],
    left: new Set(),
    entriesSent: 0,
    turns: [],
    moments: new Map(),
    actions: new Map(),
    main: emptyThread(),
    subAgents: new Map(),
    unread: false,
    totals: noTotals(),
    totalsAtResume: noTotals(),
    snapshot: started.base,
    unsaved: [],
    edits: new Map(),
    approvedPaths: new Map(),
    ignoredBefore: new Map(),
    histories: new Map(),
    historyLength: 0,
    redoStack: [],
    undoCount: 0,
    comparisons: new Map(),
    evidence: new Map(),
    flaky: new Map(),
    waivers: new Set(),
    opinions: new Map(),
    awaitsOpinion: false,
    strengths: new Map(),
  };
}

export function reduce(journal: readonly [EventOf<'started'>, ...RunEvent[]]): MutableRunState {
  const [started, ...events] = journal;
  const state = initialState(started);
  for (const event of events) applyEvent(state, event);
  return state;
}

/** Changes the state in place, so that an event costs the same however long the run is. */
export function applyEvent(state: MutableRunState, event: RunEvent): void {
  noteMomentBefore(state, event);
  switch (event.type) {
    case 'started':
    case 'images-withheld':
      break;
    case 'followed-up':
      addFollowUp(state, event);
      break;
    case 'follow-up-dropped':
      dropFollowUp(state);
      break;
    case 'rebased':
      state.goal = event.goal;
      moveBase(state, { snapshot: event.base, environment: state.environment });
      break;
    case 'configured':
      state.options = event.options;
      break;
    case 'resumed':
      state.stop = undefined;
      state.awaitsOpinion = false;
      state.totalsAtResume = { ...state.totals };
      endRequests(state);
      break;
    case 'sandboxed':
      state.sandbox = event.sandbox;
      break;
    case 'briefed': {
      const thread = ensureThread(state, event.thread);
      thread.instructions = event.instructions;
      thread.tools = event.tools;
      break;
    }
    case 'message':
      addMessage(state, event);
      if (event.from === 'user' && !state.plan?.accepted) state.plan = undefined;
      break;
    case 'notice':
      state.timeline.push({ kind: 'notice', text: event.text });
      break;
    case 'request-sent':
      state.totals.modelRequests++;
      ensureThread(state, event.thread).awaitsReply = true;
      if (event.purpose === 'turn' && event.thread === undefined) markSent(state);
      break;
    case 'request-failed':
    case 'aside-replied':
      addUsage(state, event.usage);
      endRequests(state);
      break;
    case 'replied':
      addUsage(state, event.usage);
      addReply(state, event);
      if (event.thread === undefined) beginTurn(state);
      break;
    case 'output-cleared':
      clearOutput(ensureThread(state, event.thread), event.items);
      break;
    case 'summarised':
      summarise(ensureThread(state, event.thread), event);
      break;
    case 'action-started':
      startAction(state, event);
      break;
    case 'action-ended':
      endAction(state, event);
      break;
    case 'settled': {
      const action = state.actions.get(event.id);
      if (action) action.status = event.status;
      break;
    }
    case 'changed':
      addChanges(state, event);
      break;
    case 'tracked':
      state.ignoredBefore.set(event.path, event.before);
      break;
    case 'plan-proposed':
    case 'plan-accepted':
      state.plan = { ...event.plan, accepted: event.type === 'plan-accepted' };
      break;
    case 'noted':
      state.notes = event.notes;
      break;
    case 'asked':
      state.timeline.push({ kind: 'asked', prompt: event.prompt, answer: event.answer });
      break;
    case 'observed':
      state.snapshot = event.snapshot;
      state.environment = event.environment ?? state.environment;
      state.unsaved = event.unsaved;
      break;
    case 'compared':
      state.comparisons.set(event.comparison.snapshot, event.comparison);
      break;
    case 'evidence':
      addEvidence(state, event.evidence);
      break;
    case 'evidence-dropped':
      for (const key of event.keys) state.evidence.delete(key);
      break;
    case 'waived':
      state.waivers = new Set([...state.waivers, ...event.findings]);
      break;
    case 'unwaived':
      state.waivers = new Set([...state.waivers].filter((id) => !event.findings.includes(id)));
      // A message must correct this claim, and not build on it.
      state.verified = undefined;
      break;
    case 'opinion-started':
      state.awaitsOpinion = true;
      // The claim is open again, so a message corrects it and begins no new one.
      state.verified = undefined;
      break;
    case 'opinion-spent':
      state.totals.modelRequests++;
      addUsage(state, event.usage);
      break;
    case 'opinion':
      state.opinions = new Map(state.opinions).set(event.opinion.base, event.opinion);
      state.awaitsOpinion = false;
      break;
    case 'strength':
      state.strengths.set(event.strength.key, event.strength);
      break;
    case 'rejected':
      state.totals.rejections++;
      break;
    case 'stopped':
      state.stop = event.stop;
      state.awaitsOpinion = false;
      if (event.verified) markVerified(state);
      addStop(state, event);
      endRequests(state);
      noteMoment(state);
      break;
    case 'kept':
      addToHistory(state, event.path, { type: 'kept', hunks: event.hunks });
      break;
    case 'restore-started':
      state.restoring = event;
      break;
    case 'restore-ended':
      endRestore(state, event);
      break;
    case 'reviewed': {
      const version = event.done ? undefined : event.baseline;
      addToHistory(state, event.path, { type: 'kept-as-in', version });
      break;
    }
    case 'undone':
      pushUndo(state, { ...event, cleared: event.paths, partial: false });
      break;
    case 'redone':
      popUndo(state);
      break;
  }
}

function markSent(state: MutableRunState): void {
  state.unread = false;
  state.entriesSent = state.timeline.length;
}

function beginTurn(state: MutableRunState): void {
  state.endingTurn = state.totals.turns;
  goOn(state);
}

/** Verifying again to the same end is no news, and nor is a plan that still waits. */
function addStop({ timeline }: MutableRunState, { stop, verified }: EventOf<'stopped'>): void {
  const last = timeline.at(-1);
  const followsFinish = last?.kind === 'stop' && last.stop.reason === 'finished';
  if (followsFinish && stop.reason === 'finished' && last.verified === verified) return;
  if (last?.kind === 'stop' && last.stop.planned && stop.planned) return;
  timeline.push({ kind: 'stop', stop, verified });
}

function markVerified(state: MutableRunState): void {
  const { snapshot, environment, undoCount } = state;
  state.verified = { snapshot, environment, undoCount, ignored: [...state.ignoredBefore.keys()] };
}

function addUsage({ totals }: MutableRunState, usage: Usage | undefined): void {
  totals.inputTokens += usage?.inputTokens ?? 0;
  totals.outputTokens += usage?.outputTokens ?? 0;
  totals.cachedTokens += usage?.cachedTokens ?? 0;
  totals.cacheWriteTokens += usage?.cacheWriteTokens ?? 0;
}

/** Only one request is ever under way. */
function endRequests(state: MutableRunState): void {
  for (const thread of [state.main, ...state.subAgents.values()]) endRequest(thread);
}

function addEvidence(state: MutableRunState, evidence: Evidence): void {
  const key = evidenceKey(evidence.request);
  const earlier = state.evidence.get(key);
  state.evidence.set(key, evidence);
  if (!earlier) return;
  const flaky = new Set([
    ...(state.flaky.get(key) ?? []),
    ...failedThenPassed(earlier.report, evidence.report),
    ...failedThenPassed(evidence.report, earlier.report),
  ]);
  if (flaky.size > 0) state.flaky.set(key, flaky);
}

function failedThenPassed(one: TestReport, other: TestReport): string[] {
  const failedInOne = keysOf(one, 'failed');
  // Names can repeat, so one run can hold a key as both passed and failed.
  const failedInOther = keysOf(other, 'failed');
  const passedInOther = [...keysOf(other, 'passed')].filter((key) => !failedInOther.has(key));
  return passedInOther.filter((key) => failedInOne.has(key));
}

function keysOf({ tests }: TestReport, wanted: TestResult['status']): Set<string> {
  return new Set(tests.filter(({ status }) => status === wanted).map(testKey));
}
