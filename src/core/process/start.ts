import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { codeOf, messageOf } from '../domain/errors';
import { childEnvironment, withVariables } from './environment';
import { closeWriter, openPipes } from './pipes';
import { POSIX_SHELL } from './platform';
import { prepareWatchdog } from './watchdog';

interface Program {
  program: string;
  args: string[];
}

export interface ProcessSpec {
  /** A string goes through the platform's shell. */
  command: string | Program;
  /** Starts the command, whose words follow its own arguments. Not on Windows. */
  launcher?: Program;
  cwd: string;
  /** On top of `childEnvironment()`; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

export interface Started {
  child: ChildProcess;
  pid: number;
  stdout: Readable;
  stderr: Readable;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'it was not found',
  EACCES: 'it is not executable',
  E2BIG: 'the command is too long',
};

export async function start(
  spec: ProcessSpec,
  input: 'ignore' | 'pipe' = 'ignore',
): Promise<Started> {
  const { cwd, env = {} } = spec;
  const command = withLauncher(spec);
  const isWindows = process.platform === 'win32';
  prepareWatchdog();
  // Node alone cannot start a .cmd shim.
  const spawnProgram = isWindows ? (await import('cross-spawn')).default : spawn;
  const needsRealPipes = process.platform === 'linux' && typeof spec.command === 'string';
  const pipes = needsRealPipes ? await openPipes() : undefined;
  const options: SpawnOptions = {
    cwd,
    env: withVariables(childEnvironment(), env),
    stdio: [input, pipes?.stdout.writer ?? 'pipe', pipes?.stderr.writer ?? 'pipe'],
    // It leads a new session: one group to signal, and no terminal to prompt on.
    detached: !isWindows,
    windowsHide: true,
  };
  try {
    const child =
      typeof command === 'string'
        ? spawn(command, { ...options, shell: true })
        : spawnProgram(command.program, command.args, options);
    const stdout = pipes?.stdout.reader ?? child.stdout;
    const stderr = pipes?.stderr.reader ?? child.stderr;
    if (child.pid === undefined || !stdout || !stderr) {
      const [error] = (await once(child, 'error')) as [Error];
      throw error;
    }
    return { child, pid: child.pid, stdout, stderr };
  } finally {
    if (pipes) {
      closeWriter(pipes.stdout);
      closeWriter(pipes.stderr);
    }
  }
}

function withLauncher({ command, launcher }: ProcessSpec): string | Program {
  if (!launcher) return command;
  const { program, args } =
    typeof command === 'string' ? { program: POSIX_SHELL, args: ['-c', command] } : command;
  return { program: launcher.program, args: [...launcher.args, program, ...args] };
}

export async function whyNotStarted(
  { command, cwd }: ProcessSpec,
  error: unknown,
): Promise<string> {
  const program = typeof command === 'string' ? 'The shell' : command.program;
  return `${program} could not start: ${await causeOf(error, cwd)}.`;
}

async function causeOf(error: unknown, cwd: string): Promise<string> {
  // Node gives ENOENT for a missing folder, as it does for a missing program.
  const folder = await stat(cwd).catch(() => undefined);
  if (!folder?.isDirectory()) return `there is no folder ${cwd}`;
  return CAUSES[codeOf(error) ?? ''] ?? messageOf(error);
}
