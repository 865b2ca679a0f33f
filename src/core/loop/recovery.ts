import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { EventOf } from '../domain/events';
import { type FileChange, sameVersion } from '../domain/files';
import type { Action } from '../domain/state';
import { listed } from '../util/wording';
import { measureChanges, type RunContext } from '../evidence';
import { lastHeartbeat } from '../journal';

type Ending = Pick<EventOf<'action-ended'>, 'status' | 'output'>;

/** A command is killed about a second after the process that started it. */
const OUTLIVES_CRASH_MS = 1500;

const pathsOf = (changes: FileChange[]): string =>
  listed(
    changes.map(({ path }) => path),
    20,
  );

/** Gives a result to each call that a crash left open. The disk decides, and nothing is run again. */
export async function recover(run: RunContext): Promise<void> {
  const { state } = run.log;
  const open = [...state.subAgents.values(), state.main]
    .flatMap((thread) => thread.open)
    .filter(({ result }) => !result);
  for (const action of open)
    run.log.record({ type: 'action-ended', id: action.call.id, ...(await endingOf(run, action)) });
}

async function endingOf(run: RunContext, action: Action): Promise<Ending> {
  const { intent } = action;
  if (intent?.planned) return settleWrite(run, action, intent.planned);
  if (!intent?.snapshot)
    return {
      status: 'failed',
      output:
        'Interrupted: the run was cut off before this call ran. Call it again if you still need it.',
    };

  if (action.changes.length === 0) {
    const { changes: all, snapshot } = await measureChanges(
      run,
      { snapshot: intent.snapshot, time: intent.at },
      'command',
    );
    const changes = await madeBefore(
      run,
      all,
      Math.max(intent.at, await lastHeartbeat(run.store.heartbeatPath(run.log.state.id))) +
        OUTLIVES_CRASH_MS,
    );
    // A read-only command changes nothing, so whatever differs is the user's.
    if (changes.length > 0 && intent.risky)
      run.log.record({ type: 'changed', action: action.call.id, changes, snapshot });
  }
  const changed =
    action.changes.length > 0
      ? ` These files changed since it began: ${pathsOf(action.changes)}.`
      : '';
  return intent.risky
    ? {
        status: 'unknown',
        output: `Interrupted: the run was cut off during this command. Whether it took effect is unknown, and only the user can settle that. Do not run it again.${changed}`,
      }
    : { status: 'failed', output: 'Interrupted: the run was cut off during this command.' };
}

/** What was written after the crash is the user's work, and must survive an undo. */
async function madeBefore(
  { workspace }: RunContext,
  changes: FileChange[],
  time: number,
): Promise<FileChange[]> {
  const times = await Promise.all(
    changes.map(({ path }) =>
      lstat(join(workspace.root, path)).then(
        ({ ctimeMs }) => ctimeMs,
        () => 0,
      ),
    ),
  );
  return changes.filter((_, index) => (times[index] ?? 0) <= time);
}

async function settleWrite(
  { log, workspace }: RunContext,
  action: Action,
  planned: FileChange[],
): Promise<Ending> {
  const done: Ending = {
    status: 'done',
    output: `Interrupted, but the change to ${pathsOf(planned)} was made. Do not repeat it.`,
  };
  if (action.changes.length > 0) return done;
  const onDisk = await Promise.all(
    planned.map(({ path }) => workspace.versionOnDisk(path).catch(() => null)),
  );
  const written = planned.filter(({ after }, index) => sameVersion(after, onDisk[index] ?? null));
  const unwritten = planned.filter(({ before }, index) =>
    sameVersion(before, onDisk[index] ?? null),
  );
  if (written.length > 0)
    log.record({
      type: 'changed',
      action: action.call.id,
      changes: written,
      snapshot: await workspace.snapshot(),
    });
  if (written.length === planned.length) return done;

  const other = planned.filter(
    (change) => !written.includes(change) && !unwritten.includes(change),
  );
  const output = [
    'Interrupted: the run was cut off during this write.',
    written.length > 0 && `Written: ${pathsOf(written)}.`,
    unwritten.length > 0 && `Not written: ${pathsOf(unwritten)}.`,
    other.length > 0 && `Neither as before nor as planned, so read again: ${pathsOf(other)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  return { status: other.length > 0 ? 'unknown' : 'failed', output };
}
