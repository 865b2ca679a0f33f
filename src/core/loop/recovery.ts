import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { EventOf } from '../domain/events';
import { type FileChange, sameVersion, type SnapshotId } from '../domain/files';
import type { Action } from '../domain/state';
import { measureChanges, type RunContext } from '../evidence';
import { lastHeartbeat } from '../journal';
import { onlyReads } from '../policy';
import { listed } from '../util/wording';

type Ending = Pick<EventOf<'action-ended'>, 'status' | 'output'>;

/** A command is killed about a second after the process that started it. */
const OUTLIVES_CRASH_MS = 1500;
const NEVER_RAN =
  'Interrupted: the run was cut off before this call ran. Call it again if you still need it.';
const COMMAND_CUT_OFF = 'Interrupted: the run was cut off during this command.';

/** Gives a result to each call that a crash left open. The disk decides; nothing is run again. */
export async function recover(run: RunContext): Promise<void> {
  const { main, subAgents } = run.log.state;
  const threads = [...subAgents.values(), main];
  const unanswered = threads.flatMap(({ open }) => open).filter(({ result }) => !result);
  for (const action of unanswered) {
    const ending = await endingOf(run, action);
    run.log.record({ type: 'action-ended', id: action.call.id, ...ending });
  }
}

async function endingOf(run: RunContext, action: Action): Promise<Ending> {
  const { intent } = action;
  if (intent?.planned) return endingOfWrite(run, action, intent.planned);
  if (!intent?.snapshot) return { status: 'failed', output: NEVER_RAN };
  // A read-only command changes nothing, so whatever differs is the user's.
  const isReadOnly = !intent.risky && onlyReads(intent.command ?? '');
  if (isReadOnly) return { status: 'failed', output: COMMAND_CUT_OFF };

  if (action.changes.length === 0) {
    const start = { snapshot: intent.snapshot, time: intent.at };
    const measured = await changesOfCommand(run, start);
    if (measured.changes.length > 0) {
      run.log.record({ type: 'changed', action: action.call.id, ...measured });
    }
  }
  const sentences = [
    COMMAND_CUT_OFF,
    'Whether it took effect is unknown, and only the user can settle that. Do not run it again.',
    ...listing('These files changed since it began', action.changes),
  ];
  return { status: 'unknown', output: sentences.join(' ') };
}

/** What was written after the crash is the user's work, and must survive an undo. */
async function changesOfCommand(
  run: RunContext,
  start: { snapshot: SnapshotId; time: number },
): Promise<Pick<EventOf<'changed'>, 'changes' | 'snapshot' | 'movedIn'>> {
  const { log, store, workspace } = run;
  const { changes: all, snapshot, movedIn } = await measureChanges(run, start, 'command');
  const heartbeat = await lastHeartbeat(store.heartbeatPath(log.state.id));
  const endedBy = Math.max(start.time, heartbeat) + OUTLIVES_CRASH_MS;
  const changes: FileChange[] = [];
  for (const change of all) {
    const stats = await lstat(join(workspace.root, change.path)).catch(() => undefined);
    if (!stats || stats.ctimeMs <= endedBy) changes.push(change);
  }
  return { changes, snapshot, movedIn };
}

async function endingOfWrite(
  { log, workspace }: RunContext,
  action: Action,
  planned: FileChange[],
): Promise<Ending> {
  const done: Ending = {
    status: 'done',
    output: `Interrupted, but the change to ${pathsOf(planned)} was made. Do not repeat it.`,
  };
  if (action.changes.length > 0) return done;

  const written: FileChange[] = [];
  const unwritten: FileChange[] = [];
  const neither: FileChange[] = [];
  for (const change of planned) {
    const onDisk = await workspace.versionOnDisk(change.path).catch(() => null);
    if (sameVersion(onDisk, change.after)) written.push(change);
    else if (sameVersion(onDisk, change.before)) unwritten.push(change);
    else neither.push(change);
  }
  if (written.length > 0) {
    const snapshot = await workspace.snapshot();
    log.record({ type: 'changed', action: action.call.id, changes: written, snapshot });
  }
  if (written.length === planned.length) return done;

  const sentences = [
    'Interrupted: the run was cut off during this write.',
    ...listing('Written', written),
    ...listing('Not written', unwritten),
    ...listing('Neither as before nor as planned, so read again', neither),
  ];
  return { status: neither.length > 0 ? 'unknown' : 'failed', output: sentences.join(' ') };
}

/** One sentence, or none if there is nothing to list. */
function listing(label: string, changes: FileChange[]): string[] {
  return changes.length > 0 ? [`${label}: ${pathsOf(changes)}.`] : [];
}

function pathsOf(changes: FileChange[]): string {
  const paths = new Set(changes.map(({ path }) => path));
  return listed([...paths], 20);
}
