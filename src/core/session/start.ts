import { questionMessage, taskMessage } from '../context';
import type { NewAttachment } from '../domain/attachments';
import { UsageError } from '../domain/errors';
import { JOURNAL_FORMAT, type RunMode } from '../domain/events';
import type { RunOptions } from '../domain/options';
import type { Host } from '../domain/ports';
import type { Session } from '../domain/session';
import type { RunState } from '../domain/state';
import { chooseSandbox, environmentOf } from '../evidence';
import { Journal } from '../journal';
import { kindOf } from '../kinds';
import { headAndTail } from '../util/wording';
import { refuseFaultyAttachments, storeAttachments } from './attachments';
import { recordMessage } from './attempt';
import { baseNamed, DEFAULT_REVISION, keepWaivers } from './check-base';
import { interruptIdleWork } from './idle-work';
import { mergeOptions, refuseOversizeText } from './options';
import { findProjectBuild } from './project-build';
import { RunLog } from './run-log';
import { RunSession } from './session';
import { chooseTestCommand } from './test-command';
import { lockWorkspace, openHandle, type WorkspaceHandle } from './workspace-handle';

interface StartRequest {
  root: string;
  options: Partial<RunOptions>;
  signal: AbortSignal;
}

interface FixRequest extends StartRequest {
  goal: string;
  /** A selection or a diagnostic. */
  context?: string;
  attachments?: NewAttachment[];
}

interface CheckRequest extends StartRequest {
  /** A revision. */
  base?: string;
  /** What the user waived in the latest run stands, as far as the findings are the same. */
  keepsWaivers?: boolean;
  /** Files that count as unchanged, whatever the revision has. */
  leftOut?: string[];
}

interface NewRun extends FixRequest, CheckRequest {
  mode: RunMode;
}

const CONTEXT_CHARACTERS = 20_000;

/** The session holds the workspace's lock until its first operation ends. */
export async function startFix(host: Host, request: FixRequest): Promise<Session> {
  const goal = request.goal.trim();
  if (goal === '') throw new UsageError('The task is empty. Say what should change.');
  refuseOversizeText('The task', goal);
  return start(host, { ...request, mode: 'fix', goal, base: undefined });
}

/** As `startFix`, for a run that can only read. It starts none of the project's code. */
export async function startQuestion(host: Host, request: FixRequest): Promise<Session> {
  const goal = request.goal.trim();
  if (goal === '') throw new UsageError('The question is empty. Say what you want to know.');
  refuseOversizeText('The question', goal);
  const options = { ...request.options, testCommand: null };
  return start(host, { ...request, mode: 'ask', goal, options, base: undefined });
}

export function startCheck(host: Host, request: CheckRequest): Promise<Session> {
  const base = request.base ?? DEFAULT_REVISION;
  return start(host, { ...request, mode: 'check', goal: '', base });
}

async function start(host: Host, request: NewRun): Promise<Session> {
  const options = mergeOptions({}, request.options);
  const { attachments = [] } = request;
  // Refused before a run is stored.
  refuseFaultyAttachments(attachments);
  if (options.sandbox === 'strict') await chooseSandbox(options.sandbox);
  // The sandbox is tried once, and that can go on while the files are listed.
  if (options.sandbox === 'auto') void chooseSandbox(options.sandbox).catch(() => undefined);
  const handle = await openHandle(host, request.root);
  const id = handle.store.newRunId();
  const lock = await lockWorkspace(handle, id);
  try {
    await interruptIdleWork(handle.workspace.root);
    const log = await createLog(host, handle, { ...request, id }, options);
    if (request.mode !== 'check') {
      const stored = await storeAttachments(
        { host, store: handle.store },
        log.state.id,
        attachments,
      );
      recordMessage(log, 'task', firstMessage(log.state, request), stored);
    }
    if (request.keepsWaivers) await keepWaivers(handle, log);
    return new RunSession(host, handle, log, lock);
  } catch (error) {
    await lock.release();
    throw error;
  }
}

function firstMessage(state: RunState, request: NewRun): string {
  const context = request.context && headAndTail(request.context, CONTEXT_CHARACTERS);
  if (state.mode === 'ask') return questionMessage(request.goal, context);
  return taskMessage(request.goal, context, state.options, kindOf(state));
}

async function createLog(
  host: Host,
  handle: WorkspaceHandle,
  { id, mode, goal, base: revision, leftOut, signal }: NewRun & { id: string },
  options: RunOptions,
): Promise<RunLog> {
  const { store, workspace } = handle;
  // A wrong revision is refused before the user is asked anything.
  const since = revision === undefined ? undefined : await baseNamed(workspace, revision, leftOut);
  let { testCommand } = options;
  if (testCommand === undefined) {
    testCommand = await chooseTestCommand({ ...handle, host, options, signal });
  }
  const projectBuild = testCommand
    ? await findProjectBuild(workspace, { testCommand, base: since?.base, signal })
    : undefined;
  // The user may have edited files while the question was up, so this snapshot comes after it.
  const [base, environment] = await Promise.all([
    since?.base ?? workspace.snapshot(),
    environmentOf(workspace, options.carry),
  ]);

  return RunLog.create(new Journal(store.journalPath(id)), host, {
    type: 'started',
    format: JOURNAL_FORMAT,
    id,
    kind: mode,
    root: workspace.root,
    goal: since?.goal ?? goal,
    revision,
    options: { ...options, testCommand, projectBuild },
    base,
    environment,
  });
}
