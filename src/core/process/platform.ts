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

/**
 * A quote is doubled, not escaped, so that cmd.exe never sees the text unquoted, even when a .cmd shim reads it again.
 * Quotes do not stop `%NAME%`, so each percent sign is followed by an empty expansion. No argument can hold a line break.
 */
function quoteForCmd(text: string): string {
  if (/^[\w@+:./\\-]+$/.test(text)) return text;
  const inner = text
    .replace(/[\r\n]+/g, ' ')
    .replace(/\\+/g, (slashes, at: number, all: string) =>
      (all[at + slashes.length] ?? '"') === '"' ? slashes + slashes : slashes,
    )
    .replaceAll('"', '""')
    .replaceAll('%', '%%cd:~,%');
  return `"${inner}"`;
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
  return Object.entries(env).findLast(
    ([candidate]) => variableName(candidate, platform) === name,
  )?.[1];
}

/** Named by its full path, because Windows looks for a program in the working folder first. */
export function treeKillCommand(
  pid: number,
  env: NodeJS.ProcessEnv,
): { program: string; args: string[] } {
  const windows = readVariable(env, 'SYSTEMROOT', 'win32') ?? 'C:\\Windows';
  return {
    program: win32.join(windows, 'System32', 'taskkill.exe'),
    args: ['/pid', String(pid), '/t', '/f'],
  };
}
