import type { EventOf } from '../domain/events';
import type { FileChange } from '../domain/files';
import type { MutableRunState } from '../domain/state';
import { closeIfAnswered, ensureThread } from './conversation';
import { addToHistory } from './history';

export function startAction(state: MutableRunState, intent: EventOf<'action-started'>): void {
  const action = state.actions.get(intent.id);
  if (!action) return;
  action.status = 'pending';
  action.intent = intent;
  if (intent.risky) state.totals.risky++;
}

export function endAction(state: MutableRunState, result: EventOf<'action-ended'>): void {
  const action = state.actions.get(result.id);
  if (!action) return;
  action.status = result.status;
  action.result = result;
  action.snapshotAfter = state.snapshot;
  closeIfAnswered(ensureThread(state, action.thread));
}

export function addChanges(state: MutableRunState, event: EventOf<'changed'>): void {
  const { action: id, changes, snapshot, leftovers = [] } = event;
  const action = id === undefined ? undefined : state.actions.get(id);
  state.snapshot = snapshot;
  if (action) action.changes = changes;
  const owner = action?.intent?.planned ? 'run' : (event.owner ?? 'unknown');
  for (const change of [...changes, ...leftovers]) {
    addToHistory(state, change.path, { type: 'changed', change, owner, event });
  }
  for (const change of changes) {
    const { path } = change;
    const earlierSteps = state.edits.get(path) ?? [];
    state.edits.set(path, [...earlierSteps, change]);
    // What a command did to a file, neither the model nor the user has seen.
    if (action?.intent?.planned) notePlannedChange(state, change, action.intent.approval);
  }
}

function notePlannedChange(
  state: MutableRunState,
  { path }: FileChange,
  approval: EventOf<'action-started'>['approval'],
): void {
  const approvedInPerson = state.approvedPaths.get(path) === 'user';
  if (approval === 'not-needed' || approvedInPerson) return;
  state.approvedPaths = new Map(state.approvedPaths).set(path, approval);
}
