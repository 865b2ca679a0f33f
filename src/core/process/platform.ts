import { win32 } from 'node:path';
import { quoteWord } from '../util/shell-words';

export type Platform = NodeJS.Platform;

export const POSIX_SHELL = '/bin/sh';

/** The shell that a command string goes through. */
export function shellName(platform: Platform = process.platform): string {
  return platform === 'win32' ? 'cmd.exe' : 'sh';
}

/** The text as one argument in that shell. */
export function quoteArgument(text: string, platform: Platform = process.platform): string {
  return platform === 'win32' ? quoteForCmd(text) : quoteWord(text);
}

const BACKSLASH_IN_PATH = /\\(?=[\p{L}\p{N}_.@])/gu;

/**
 * The command as a reader of POSIX words needs it: in cmd.exe, the backslashes of `.\mvnw.cmd` part
 * folders and escape nothing. Each character keeps its position.
 */
export function withForwardSlashes(command: string, platform: Platform = process.platform): string {
  return platform === 'win32' ? command.replace(BACKSLASH_IN_PATH, '/') : command;
}

const NEEDS_NO_QUOTES_IN_CMD = /^[\w@+:./\\-]+$/;

function quoteForCmd(text: string): string {
  if (NEEDS_NO_QUOTES_IN_CMD.test(text)) return text;
  // No argument can hold a line break.
  let inner = text.replace(/[\r\n]+/g, ' ');
  inner = doubleBackslashesBeforeQuotes(inner);
  // Doubled, not escaped, so that the text stays quoted even when a .cmd shim reads it again.
  inner = inner.replaceAll('"', '""');
  // Quotes do not stop `%NAME%`, so each percent sign is followed by an empty expansion.
  inner = inner.replaceAll('%', '%%cd:~,%');
  return `"${inner}"`;
}

/** Only there are they escapes. The end of the text counts, since the closing quote follows. */
function doubleBackslashesBeforeQuotes(text: string): string {
  return text.replace(/\\+/g, (backslashes, at: number) => {
    const next = text[at + backslashes.length];
    return next === undefined || next === '"' ? backslashes.repeat(2) : backslashes;
  });
}

/** Windows finds a variable whatever the case of its name. */
export function variableName(name: string, platform: Platform): string {
  return platform === 'win32' ? name.toUpperCase() : name;
}

export function readVariable(
  env: NodeJS.ProcessEnv,
  name: string,
  platform: Platform,
): string | undefined {
  const found = Object.keys(env).findLast((each) => variableName(each, platform) === name);
  return found === undefined ? undefined : env[found];
}

/** Named by its full path, because Windows looks for a program in the working folder first. */
export function treeKillCommand(
  pid: number,
  env: NodeJS.ProcessEnv,
): { program: string; args: string[] } {
  return {
    program: systemProgram('taskkill.exe', env),
    args: ['/pid', String(pid), '/t', '/f'],
  };
}

/** A process that we started, and a time just before that. */
export interface StartedProcess {
  id: number;
  since: number;
}

/**
 * Ends the trees that these processes leave behind on Windows. They die with us, so `taskkill` can no
 * longer start from them. An id may be used again, so only a child counts that was made in our time:
 * before `PROOFLOOP_DIED_AT`, which the caller sets.
 */
export function orphanKillCommand(
  parents: StartedProcess[],
  env: NodeJS.ProcessEnv,
): { program: string; args: string[] } {
  const taskkill = systemProgram('taskkill.exe', env).replaceAll("'", "''");
  const pipelines = parents.map(({ id, since }) =>
    [
      `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${id}'`,
      `Where-Object { $made = ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds(); $made -ge ${since} -and $made -le [long]$env:PROOFLOOP_DIED_AT }`,
      `ForEach-Object { & '${taskkill}' /pid $_.ProcessId /t /f }`,
    ].join(' | '),
  );
  return {
    program: systemProgram('WindowsPowerShell/v1.0/powershell.exe', env),
    args: ['-NoProfile', '-NonInteractive', '-Command', pipelines.join('; ')],
  };
}

function systemProgram(path: string, env: NodeJS.ProcessEnv): string {
  const windows = readVariable(env, 'SYSTEMROOT', 'win32') ?? 'C:\\Windows';
  return win32.join(windows, 'System32', path);
}
