// A process that is killed cleans nothing up. So a second one reads a pipe from us, and cleans up
// when that pipe closes.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { isAbsolute, parse, resolve } from 'node:path';
import { quoteWord } from '../util/shell-words';
import { childEnvironment } from './environment';
import { orphanKillCommand, POSIX_SHELL, type Platform, type StartedProcess } from './platform';

export interface WatchdogProgram {
  program: string;
  args: string[];
  env?: Record<string, string>;
  /** Each message replaces the one before. One that a kill cuts short has no effect. */
  message(groups: StartedProcess[], paths: string[]): string;
}

const SHELL_CLEAN_UP = `clean_up() {
  PATH=$PATH:/usr/bin:/bin
  alive=
  for group in $groups; do kill -s TERM -- "-$group" && alive="$alive $group"; done
  [ -z "$alive" ] || sleep 1
  for group in $alive; do kill -s KILL -- "-$group"; done
  for path; do
    rm -rf -- "$path" && continue
    find "$path" -type d -exec chmod u+rwx {} ';'
    rm -rf -- "$path"
  done
}
trap 'eval "clean_up $paths"' EXIT
`;

const NODE_CLEAN_UP = `let last = '{"paths":[]}', rest = '';
process.stdin.setEncoding('utf8').on('data', (text) => {
  const lines = (rest + text).split('\\n');
  rest = lines.pop();
  last = lines.pop() ?? last;
}).on('error', () => {}).on('close', () => {
  const { kill, paths } = JSON.parse(last);
  const env = { ...process.env, PROOFLOOP_DIED_AT: String(Date.now()) };
  if (kill) require('child_process').spawnSync(kill.program, kill.args, { env, windowsHide: true, timeout: 30000 });
  const options = { recursive: true, force: true, maxRetries: 10 };
  for (const path of paths) require('fs').rm(path, options, () => {});
});`;

/** Windows has no sh and no process groups. There Node ends our children with us, but not theirs. */
export function watchdogProgram(platform: Platform): WatchdogProgram {
  if (platform === 'win32') {
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    return {
      program: process.execPath,
      args: ['-e', NODE_CLEAN_UP],
      env,
      message: windowsMessage,
    };
  }
  return { program: POSIX_SHELL, args: ['-s'], message: shellMessage };
}

function windowsMessage(groups: StartedProcess[], paths: string[]): string {
  const kill = groups.length > 0 ? orphanKillCommand(groups, process.env) : undefined;
  return `${JSON.stringify({ kill, paths })}\n`;
}

/** The shell runs nothing in the braces until it has read the closing one. */
function shellMessage(groups: StartedProcess[], paths: string[]): string {
  const ids = groups.map(({ id }) => id).join(' ');
  const pathWords = paths.map(quoteWord).join(' ');
  return `{ groups='${ids}'; paths=${quoteWord(pathWords)}; ${SHELL_CLEAN_UP}}\n`;
}

// Each entry is an object of its own, so that the same id or path can be registered twice.
const groups = new Set<StartedProcess>();
const paths = new Set<{ path: string }>();
let pipe: Socket | undefined;

/** Ends that process group if we die first. The function that it returns cancels this. */
export function killAfterExit(id: number, since: number): () => void {
  return register(groups, { id, since });
}

/** Removes that path once we have exited, even by SIGKILL. The function it returns cancels this. */
export function removeAfterExit(absolutePath: string): () => void {
  const path = resolve(absolutePath);
  if (!isAbsolute(absolutePath) || path === parse(path).root) {
    throw new Error(`"${absolutePath}" is not a path that may be removed.`);
  }
  return register(paths, { path });
}

/** Call it before starting a child, which would be unguarded while the watchdog starts. */
export function prepareWatchdog(): void {
  pipe ??= start();
}

function register<T>(entries: Set<T>, entry: T): () => void {
  entries.add(entry);
  update();
  return () => {
    if (entries.delete(entry)) update();
  };
}

function update(): void {
  pipe ??= start();
  const pathNames = [...paths].map(({ path }) => path);
  pipe?.write(watchdogProgram(process.platform).message([...groups], pathNames));
}

/** If it cannot start, or dies, commands still run, and the next change starts another. */
function start(): Socket | undefined {
  const { program, args, env } = watchdogProgram(process.platform);
  try {
    const child = spawn(program, args, {
      cwd: parse(program).root,
      env: { ...childEnvironment(), ...env },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      windowsHide: true,
    });
    const input = child.stdin as Socket;
    const forget = (): void => {
      if (pipe === input) pipe = undefined;
    };
    child.on('error', forget).on('exit', forget);
    input.on('error', () => undefined);
    child.unref();
    input.unref();
    return input;
  } catch {
    return undefined;
  }
}
