import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { waitAtMost } from '../util/concurrency';
import { type ProcessSpec, start, whyNotStarted } from './start';
import { stopLeftovers, stopRunning } from './stop';
import { killAfterExit } from './watchdog';

/** A program that runs until it is stopped, and that we talk to. */
export interface Service {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** How it ended, as a clause, once what it printed has been read. */
  ended: Promise<string>;
  /** Closes its input, gives it a moment, and ends it with its children. */
  stop(): Promise<void>;
}

const GRACE_MS = 500;

/** Rejects, with the cause, if it cannot start. It does not outlive us, even if we are killed. */
export async function startService(spec: ProcessSpec): Promise<Service> {
  const since = Date.now();
  const { child, pid, stdout, stderr } = await start(spec, 'pipe').catch(async (error: unknown) => {
    throw new Error(await whyNotStarted(spec, error));
  });
  const release = killAfterExit(pid, since);
  const stdin = child.stdin as Writable;
  stdin.on('error', () => undefined);

  let hasExited = false;
  const exit = new Promise<string>((resolve) => {
    child.once('exit', (status, signal) => {
      hasExited = true;
      resolve(signal ? `it was ended by the signal ${signal}` : `it exited with status ${status}`);
    });
    // On Windows, a missing program shows only after the shell that looked for it has started.
    child.on('error', () => resolve('its program was not found'));
  });

  async function ending(): Promise<string> {
    const how = await exit;
    await waitAtMost(GRACE_MS, Promise.allSettled([finished(stdout), finished(stderr)]));
    return how;
  }

  async function stop(): Promise<void> {
    stdin.end();
    stdout.pause();
    stderr.pause();
    await waitAtMost(GRACE_MS, exit);
    await (hasExited ? stopLeftovers(pid) : stopRunning(pid));
    stdout.destroy();
    stderr.destroy();
    release();
  }

  return { stdin, stdout, stderr, ended: ending(), stop };
}
