import { taskMessage } from '../context';
import { UsageError } from '../domain/errors';
import { JOURNAL_FORMAT } from '../domain/events';
import type { RunOptions } from '../domain/options';
import type { Host } from '../domain/ports';
import type { Session } from '../domain/session';
import { headAndTail } from '../util/wording';
import { environmentOf } from '../evidence';
import { acquireLock, Journal } from '../journal';
import { findTestCommand } from '../runners';
import { interruptExplaining } from './explaining';
import { mergeOptions, refuseOversizeText } from './options';
import { openHandle, type WorkspaceHandle } from './workspace-handle';
import { RunLog } from './run-log';
import { RunSession } from './session';

const CONTEXT_CHARACTERS = 20_000;

interface Start {
  root: string;
  options: Partial<RunOptions>;
  signal: AbortSignal;
}

/** The session holds the workspace's lock until its first operation ends. `context` is a selection or a diagnostic. */
export async function startFix(
  host: Host,
  request: Start & { goal: string; context?: string },
): Promise<Session> {
  const goal = request.goal.trim();
  if (goal === '')
    throw new UsageError('The task is empty. Say what is wrong, and what should happen instead.');
  refuseOversizeText('The task', goal);
  const context = request.context && headAndTail(request.context, CONTEXT_CHARACTERS);
  return start(host, request, { kind: 'fix', goal, context });
}

export function startCheck(host: Host, request: Start & { base?: string }): Promise<Session> {
  const revision = request.base ?? 'HEAD';
  return start(host, request, { kind: 'check', goal: `Changes since ${revision}`, revision });
}

async function start(
  host: Host,
  request: Start,
  {
    kind,
    goal,
    context,
    revision,
  }: { kind: 'fix' | 'check'; goal: string; context?: string; revision?: string },
): Promise<Session> {
  const given = mergeOptions({}, request.options);
  const place = await openHandle(host, request.root);
  const {
    store,
    workspace,
    workspace: { root },
  } = place;
  const lock = await acquireLock(store.lockPath);
  try {
    await interruptExplaining(root);
    // A wrong revision is refused before the user is asked anything. A fix takes its base afterwards, so that it is fresh.
    const revisionBase =
      revision === undefined ? undefined : await workspace.snapshotOfRevision(revision);
    const testCommand =
      given.testCommand !== undefined
        ? given.testCommand
        : await pinTestCommand(host, place, request.signal);
    const [base, environment] = await Promise.all([
      revisionBase ?? workspace.snapshot(),
      environmentOf(workspace),
    ]);
    const options = { ...given, testCommand };
    const id = store.newRunId();
    const started = {
      type: 'started',
      format: JOURNAL_FORMAT,
      id,
      kind,
      root,
      goal,
      options,
      base,
      environment,
    } as const;
    const log = await RunLog.create(new Journal(store.journalPath(id)), host, started);
    if (kind === 'fix')
      log.record({ type: 'message', from: 'task', text: taskMessage(goal, context, options) });
    return new RunSession(host, place, log, lock);
  } catch (error) {
    await lock.release();
    throw error;
  }
}

/** From the repository, or else from the user, who is asked once. With nobody to ask, the project has no tests. */
async function pinTestCommand(
  { user }: Host,
  { store, workspace }: WorkspaceHandle,
  signal: AbortSignal,
): Promise<string | null> {
  const found = await findTestCommand(workspace.root);
  if (found) return found.command;
  const { testCommand: remembered } = await store.memory();
  if (remembered !== undefined || !user) return remembered ?? null;
  const answer = await user.ask(
    {
      kind: 'test-command',
      title: 'How are the tests of this project run?',
      detail: 'No test command was found. Without tests a fix can be made, but not verified.',
      choices: [{ id: 'none', label: 'This project has no tests' }],
      textHint: 'The test command',
    },
    signal,
  );
  if (!answer) return null;
  const testCommand = ('text' in answer && answer.text.trim()) || null;
  await store.remember(() => ({ testCommand }));
  return testCommand;
}
