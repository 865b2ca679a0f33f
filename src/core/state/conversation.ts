import type { EventOf } from '../domain/events';
import type { ConversationItem } from '../domain/model';
import type { Action, MutableRunState, RunState, Thread } from '../domain/state';

const CLEARED = '[Output cleared to save room. Call the tool again if you need it.]';

export function emptyThread(): Thread {
  return {
    instructions: '',
    tools: [],
    task: '',
    items: [],
    open: [],
    awaitsReply: false,
    inbox: [],
  };
}

/** The main conversation, or with an id, that of a sub-agent. */
export function threadOf(state: RunState, id: string | undefined): Readonly<Thread> {
  if (id === undefined) return state.main;
  return state.subAgents.get(id) ?? emptyThread();
}

/** As `threadOf`, for the reducer: a sub-agent's first event makes its thread. */
export function ensureThread(state: MutableRunState, id: string | undefined): Thread {
  if (id === undefined) return state.main;
  const thread = state.subAgents.get(id) ?? emptyThread();
  state.subAgents.set(id, thread);
  return thread;
}

export function addMessage(
  state: MutableRunState,
  { thread: id, from, forUser, text, attachments }: EventOf<'message'>,
): void {
  const thread = ensureThread(state, id);
  const attached = attachments && { attachments };
  if (from === 'task') {
    thread.task = text;
    thread.taskAttachments = attachments;
  }
  thread.inbox.push({ role: 'user', text, ...attached });
  deliver(thread);
  if (id === undefined && from !== 'task') {
    state.timeline.push({ kind: 'message', from, forUser, text, ...attached });
  }
  if (from === 'user') state.unread = true;
}

export function addReply(
  state: MutableRunState,
  { thread: id, text, calls, cutOff, opaque }: EventOf<'replied'>,
): void {
  const thread = ensureThread(state, id);
  const actions = calls.map((call): Action => ({
    call,
    thread: id,
    status: 'queued',
    changes: [],
  }));
  for (const action of actions) state.actions.set(action.call.id, action);
  thread.items.push({ role: 'assistant', text, calls, opaque });
  thread.open = actions;
  endRequest(thread);
  if (id !== undefined) return;
  state.totals.turns++;
  const turn = { number: state.totals.turns, text, cutOff, actions };
  state.totals.toolCalls += calls.length;
  state.turns.push(turn);
  state.timeline.push({ kind: 'turn', turn });
}

export function endRequest(thread: Thread): void {
  thread.awaitsReply = false;
  deliver(thread);
}

/** Results enter the conversation together, in the order of their calls, however they ended. */
export function closeIfAnswered(thread: Thread): void {
  if (thread.open.some(({ result }) => !result)) return;
  for (const { call, result } of thread.open) {
    thread.items.push({ role: 'tool', callId: call.id, text: result?.output ?? '' });
  }
  thread.open = [];
  deliver(thread);
}

export function summarise(
  thread: Thread,
  { items, text, attachments }: EventOf<'summarised'>,
): void {
  const attached = attachments && { attachments };
  thread.items = [{ role: 'user', text, ...attached }, ...thread.items.slice(items)];
}

export function clearOutput(thread: Thread, count: number): void {
  thread.items = withOutputCleared(thread.items, count);
}

export function withOutputCleared(items: ConversationItem[], count: number): ConversationItem[] {
  const clears = (item: ConversationItem, index: number): boolean =>
    index < count && item.role === 'tool' && item.text.length > CLEARED.length;
  return items.map((item, index) => (clears(item, index) ? { ...item, text: CLEARED } : item));
}

/** No message may come between a request and its reply, or between a call and its result. */
function deliver(thread: Thread): void {
  if (thread.awaitsReply || thread.open.length > 0) return;
  thread.items.push(...thread.inbox);
  thread.inbox = [];
}
