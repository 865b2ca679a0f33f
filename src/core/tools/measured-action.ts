// What commands and the tools of MCP servers share: nobody knows beforehand which files they change.
import { measureChanges, startMeasuring } from '../evidence';
import { withHeartbeat } from '../journal';
import { listed } from '../util/wording';
import type { Approval } from './approval';
import type { ToolContext } from './tool';

interface Intent {
  approval: Approval;
  /** What the user is shown if its outcome is unknown. */
  command: string;
}

export const OUTCOME_UNKNOWN =
  'Whether it took effect is unknown, and only the user can settle that. Do not run it again.';

const LISTED_FILES = 20;

/** Journals the intent, does the work, and records the files that changed meanwhile. */
export async function measuredAction<Result>(
  { run, callId, signal }: ToolContext,
  { approval, command }: Intent,
  work: () => Promise<Result>,
): Promise<{ result: Result; changedPaths: string[] }> {
  const { log, workspace, store } = run;
  const since = await startMeasuring(run, await workspace.snapshot(), 'command');
  signal.throwIfAborted();

  log.record({ type: 'observed', snapshot: since.snapshot, unsaved: log.state.unsaved });
  log.record({
    type: 'action-started',
    id: callId,
    approval,
    risky: approval !== 'not-needed',
    command,
    snapshot: since.snapshot,
  });
  await log.flush();
  const result = await withHeartbeat(store.heartbeatPath(log.state.id), work);

  const { changes, snapshot, leftovers, movedIn, folders } = await measureChanges(
    run,
    since,
    'command',
  );
  if (snapshot !== since.snapshot || leftovers) {
    log.record({ type: 'changed', action: callId, changes, snapshot, leftovers, movedIn, folders });
  }
  return { result, changedPaths: [...new Set(changes.map(({ path }) => path))] };
}

/** One line, or none. */
export function describeChanged(paths: string[]): string[] {
  return paths.length > 0 ? [`It changed: ${listed(paths, LISTED_FILES)}`] : [];
}
