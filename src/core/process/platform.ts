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
  const windows = readVariable(env, 'SYSTEMROOT', 'win32') ?? 'C:\\Windows';
  return {
    program: win32.join(windows, 'System32', 'taskkill.exe'),
    args: ['/pid', String(pid), '/t', '/f'],
  };
}
