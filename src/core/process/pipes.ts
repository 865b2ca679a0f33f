// What Node calls a pipe is a socket, and Linux cannot open one through /dev/stdout. A script that
// writes there would work in the user's terminal and fail here, so shell commands get real pipes.
import { execFile } from 'node:child_process';
import { close, constants, open } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { removeAfterExit } from './watchdog';

export interface Pipe {
  reader: Socket;
  /** The child's end. Close it with `closeWriter` once the child has it. */
  writer: number;
}

const MKFIFO_TIMEOUT_MS = 2000;

/** Undefined where they cannot be made, as with a read-only temporary folder. */
export async function openPipes(): Promise<{ stdout: Pipe; stderr: Pipe } | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'proofloop-pipes-')).catch(() => undefined);
  if (!folder) return undefined;
  let cancelRemoval: (() => void) | undefined;
  let stdout: Pipe | undefined;
  try {
    cancelRemoval = removeAfterExit(folder);
    await promisify(execFile)('mkfifo', ['out', 'err'], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      timeout: MKFIFO_TIMEOUT_MS,
    });
    stdout = await openPipe(join(folder, 'out'));
    return { stdout, stderr: await openPipe(join(folder, 'err')) };
  } catch {
    // The reader sees the end of its input, and closes itself.
    if (stdout) closeWriter(stdout);
    return undefined;
  } finally {
    await rm(folder, { recursive: true, force: true }).then(cancelRemoval, () => undefined);
  }
}

export function closeWriter({ writer }: Pipe): void {
  close(writer, () => undefined);
}

async function openPipe(path: string): Promise<Pipe> {
  const fd = await promisify(open)(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = await promisify(open)(path, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}
