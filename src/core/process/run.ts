import type { ChildProcess } from 'node:child_process';
import { messageOf } from '../domain/errors';
import { waitAtMost } from '../util/concurrency';
import { Capture } from './capture';
import { start, whyNotStarted, type ProcessSpec, type Started } from './start';
import { stopLeftovers, stopRunning } from './stop';
import { killAfterExit } from './watchdog';

export interface ProcessRequest extends ProcessSpec {
  timeoutMs: number;
  signal?: AbortSignal;
  /** Cleaned and throttled, for people. */
  onOutput?: (delta: string) => void;
  /** Every decoded chunk of standard output, for parsers. A listener that throws cancels the command. */
  onStdout?: (text: string) => void;
}

export interface ProcessResult {
  ending: 'exited' | 'timeout' | 'cancelled' | 'not-started';
  /** Null unless the command exited by itself, in time, and not by a signal. */
  exitCode: number | null;
  signal?: string;
  /** Both streams, cleaned and cut to `LIMITS.outputBytes`. For `not-started`, the reason. */
  output: string;
  durationMs: number;
}

type Outcome = Omit<ProcessResult, 'durationMs'>;
type Exit = Omit<Outcome, 'output'>;

/** How long background children may go on writing after the command has exited. */
const DRAIN_MS = 1000;
const DRAIN_AFTER_STOP_MS = 200;
/** A longer delay would make a timer fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs a command with no terminal and no input.
 * It returns soon after the deadline at the latest, and never rejects.
 */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const began = performance.now();
  const outcome = await startAndWatch(request);
  return { ...outcome, durationMs: Math.round(performance.now() - began) };
}

async function startAndWatch(request: ProcessRequest): Promise<Outcome> {
  if (request.signal?.aborted) return { ending: 'cancelled', exitCode: null, output: '' };
  const since = Date.now();
  let started: Started;
  try {
    started = await start(request);
  } catch (error) {
    return { ending: 'not-started', exitCode: null, output: await whyNotStarted(request, error) };
  }
  const release = killAfterExit(started.pid, since);
  const outcome = await watch(started, request);
  release();
  return outcome;
}

async function watch(
  { child, pid, stdout, stderr }: Started,
  request: ProcessRequest,
): Promise<Outcome> {
  const fault = new AbortController();
  const capture = new Capture(request.onOutput, (error) => fault.abort(error));
  const drained = Promise.all([capture.read(stdout, request.onStdout), capture.read(stderr)]);

  const signals = request.signal ? [request.signal, fault.signal] : [fault.signal];
  const exit = await firstExit(child, request.timeoutMs, signals);
  if (exit.ending === 'exited') {
    await waitAtMost(DRAIN_MS, drained);
    await stopLeftovers(pid);
  } else {
    await stopRunning(pid);
    await waitAtMost(DRAIN_AFTER_STOP_MS, drained);
    child.unref();
  }

  const output = capture.finish();
  if (exit.ending === 'not-started') {
    return { ...exit, output: await whyNotStarted(request, { code: 'ENOENT' }) };
  }
  if (!fault.signal.aborted) return { ...exit, output };
  return {
    ending: 'cancelled',
    exitCode: null,
    output: `${output}\nThe output could not be read: ${messageOf(fault.signal.reason)}`,
  };
}

/** Whichever comes first decides: an exit status that comes after the deadline is ignored. */
function firstExit(child: ChildProcess, timeoutMs: number, signals: AbortSignal[]): Promise<Exit> {
  return new Promise((resolve) => {
    const settle = (exit: Exit): void => {
      clearTimeout(timer);
      for (const signal of signals) signal.removeEventListener('abort', cancel);
      resolve(exit);
    };
    const cancel = (): void => settle({ ending: 'cancelled', exitCode: null });
    const timer = setTimeout(
      () => settle({ ending: 'timeout', exitCode: null }),
      Math.min(timeoutMs, LONGEST_TIMER_MS),
    );
    child.once('exit', (exitCode, signal) => {
      const exit: Exit = { ending: 'exited', exitCode };
      if (signal) exit.signal = signal;
      settle(exit);
    });
    // On Windows, a missing program shows only after the shell that looked for it has started.
    child.on('error', () => settle({ ending: 'not-started', exitCode: null }));
    for (const signal of signals) signal.addEventListener('abort', cancel);
    if (signals.some(({ aborted }) => aborted)) cancel();
  });
}
