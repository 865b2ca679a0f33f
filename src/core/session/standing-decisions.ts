// What the user has decided for a workspace, and which holds until they take it back.
import type { Host } from '../domain/ports';
import type { StandingDecision } from '../domain/standing';
import type { RunContext } from '../evidence';
import { forgetWaiver } from '../verdict';
import { storeOf } from './workspace-handle';

/** Release 0.1.0 stored the ids alone. */
const UNNAMED_FAILURE = 'A test that failed before the change too.';

export async function listDecisions(host: Host, folder: string): Promise<StandingDecision[]> {
  const { store } = await storeOf(host, folder);
  const { allowedCommands, waivedFailures, waivedSummaries, testCommand } = await store.memory();
  const decisions: StandingDecision[] = [];
  for (const rule of new Set(allowedCommands)) {
    decisions.push({ kind: 'command', id: rule, text: rule });
  }
  for (const id of waivedFailures) {
    decisions.push({ kind: 'failure', id, text: waivedSummaries[id] ?? UNNAMED_FAILURE });
  }
  if (testCommand === null) {
    decisions.push({ kind: 'no-tests', id: '', text: 'This project has no tests.' });
  } else if (testCommand !== undefined) {
    decisions.push({ kind: 'test-command', id: '', text: testCommand });
  }
  return decisions;
}

export async function forgetDecision(
  host: Host,
  folder: string,
  { kind, id }: Pick<StandingDecision, 'kind' | 'id'>,
): Promise<void> {
  const { store } = await storeOf(host, folder);
  switch (kind) {
    case 'command':
      return store.remember(({ allowedCommands }) => ({
        allowedCommands: allowedCommands.filter((rule) => rule !== id),
      }));
    case 'failure':
    case 'waiver':
      return forgetWaiver(store, id);
    case 'test-command':
    case 'no-tests':
      return store.remember(() => ({ testCommand: undefined, testCommandReplaces: undefined }));
  }
}

/** The finding is open again, and so the run is no longer verified. To be called under the lock. */
export async function withdrawWaiver({ log, store }: RunContext, id: string): Promise<void> {
  await forgetWaiver(store, id);
  const { options, waivers, stop } = log.state;
  if (!waivers.has(id)) return;
  // What was accepted in advance would waive the finding anew.
  if (options.allowPreexisting || options.acceptTestChanges.length > 0) {
    const strict = { ...options, allowPreexisting: false, acceptTestChanges: [] };
    log.record({ type: 'configured', options: strict });
  }
  log.record({ type: 'unwaived', findings: [id] });
  if (stop?.reason === 'finished' && !stop.answered) {
    const detail = 'You took a waiver back.';
    log.record({ type: 'stopped', stop: { ...stop, detail }, verified: false });
  }
}
