import { spawn, type ChildProcessByStdio, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf, messageOf } from '../domain/errors';
import { Capture } from './capture';
import { childEnvironment, withVariables } from './environment';
import { stopLeftovers, stopRunning } from './stop';
import { killAfterExit, prepareWatchdog } from './watchdog';

export interface ProcessRequest {
  /** A string goes through the platform's shell. */
  command: string | { program: string; args: string[] };
  cwd: string;
  /** On top of `childEnvironment()`; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Cleaned and throttled, for people. */
  onOutput?: (delta: string) => void;
  /** Every decoded chunk, for parsers. A listener that throws cancels the command. */
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
}

export interface ProcessResult {
  ending: 'exited' | 'timeout' | 'cancelled' | 'not-started';
  /** Null unless the command exited by itself, in time, and not by a signal. */
  exitCode: number | null;
  signal?: string;
  /** Both streams, cleaned: the head and the tail, within `LIMITS.outputBytes`. For `not-started`, the reason. */
  output: string;
  durationMs: number;
}

type Child = ChildProcessByStdio<null, Readable, Readable>;
type Outcome = Omit<ProcessResult, 'durationMs'>;
type Ending = Omit<Outcome, 'output'>;

/** How long background children may go on writing after the command has exited. */
const DRAIN_MS = 1000;
const DRAIN_AFTER_STOP_MS = 200;
/** A longer delay would make a timer fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a command with no terminal and no input. It returns soon after the deadline at the latest, and never rejects. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const started = performance.now();
  const outcome = await startAndWatch(request);
  return { ...outcome, durationMs: Math.round(performance.now() - started) };
}

async function startAndWatch(request: ProcessRequest): Promise<Outcome> {
  if (request.signal?.aborted) return { ending: 'cancelled', exitCode: null, output: '' };
  let child: Child;
  try {
    child = await start(request);
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
  } catch (error) {
    return { ending: 'not-started', exitCode: null, output: await whyNotStarted(request, error) };
  }
  const release = killAfterExit(child.pid);
  const outcome = await watch(child, child.pid, request);
  release();
  return outcome;
}

async function start({ command, cwd, env = {} }: ProcessRequest): Promise<Child> {
  const isWindows = process.platform === 'win32';
  // Detached, it leads a new session: one group to signal, and no terminal to prompt on.
  const options: SpawnOptions = { cwd, env: withVariables(childEnvironment(), env), stdio: ['ignore', 'pipe', 'pipe'], detached: !isWindows, windowsHide: true };
  prepareWatchdog();
  if (typeof command === 'string') return spawn(command, { ...options, shell: true }) as Child;
  // Node alone cannot start a .cmd shim.
  const spawnProgram = isWindows ? (await import('cross-spawn')).default : spawn;
  return spawnProgram(command.program, command.args, options) as Child;
}

async function whyNotStarted({ command, cwd }: ProcessRequest, error: unknown): Promise<string> {
  const program = typeof command === 'string' ? 'The shell' : command.program;
  const isFolder = await stat(cwd).then((found) => found.isDirectory(), () => false);
  if (!isFolder) return `${program} could not start: there is no folder ${cwd}.`;
  const causes: Record<string, string> = { ENOENT: 'it was not found', EACCES: 'it is not executable', E2BIG: 'the command is too long' };
  return `${program} could not start: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`;
}

async function watch(child: Child, pid: number, request: ProcessRequest): Promise<Outcome> {
  const fault = new AbortController();
  const capture = new Capture(request.onOutput, (error) => fault.abort(error));
  const drained = Promise.all([capture.read(child.stdout, request.onStdout), capture.read(child.stderr, request.onStderr)]);

  const ending = await firstEnding(child, request.timeoutMs, request.signal ? [request.signal, fault.signal] : [fault.signal]);
  if (ending.ending === 'exited') {
    await waitAtMost(DRAIN_MS, drained);
    await stopLeftovers(pid);
  } else {
    await stopRunning(pid);
    await waitAtMost(DRAIN_AFTER_STOP_MS, drained);
    child.unref();
  }

  const output = capture.finish();
  if (!fault.signal.aborted) return { ...ending, output };
  return { ending: 'cancelled', exitCode: null, output: `${output}\nThe output could not be read: ${messageOf(fault.signal.reason)}` };
}

/** Whichever comes first decides: an exit status that arrives after the deadline is not reported. */
function firstEnding(child: Child, timeoutMs: number, signals: AbortSignal[]): Promise<Ending> {
  return new Promise((resolve) => {
    const settle = (ending: Ending): void => {
      clearTimeout(timer);
      for (const signal of signals) signal.removeEventListener('abort', cancel);
      resolve(ending);
    };
    const cancel = (): void => settle({ ending: 'cancelled', exitCode: null });
    const timer = setTimeout(() => settle({ ending: 'timeout', exitCode: null }), Math.min(timeoutMs, LONGEST_TIMER_MS));
    child.once('exit', (exitCode, signal) => settle({ ending: 'exited', exitCode, ...(signal && { signal }) }));
    // On Windows, a missing program shows only after the shell that looked for it has started.
    child.on('error', () => settle({ ending: 'not-started', exitCode: null }));
    for (const signal of signals) signal.addEventListener('abort', cancel);
    if (signals.some(({ aborted }) => aborted)) cancel();
  });
}

async function waitAtMost(ms: number, event: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  // On a busy event loop the timer can fire with output still unread; one more turn reads it.
  await Promise.race([event, new Promise((resolve) => (timer = setTimeout(resolve, ms))).then(() => nextTurn())]);
  clearTimeout(timer);
}
