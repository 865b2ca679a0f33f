import { isAscii } from 'node:buffer';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteArgument } from '../process';

type Variables = Record<string, string>;

/**
 * Writes a stand-in for a program. With its folder first on PATH, it is reached behind make and
 * package scripts too. The values of `variables` are shell text, so the caller quotes them.
 * Resolves to what the stand-in needs in its environment.
 */
export async function writeShim(
  folder: string,
  name: string,
  command: string[],
  variables: Variables = {},
): Promise<Variables> {
  await mkdir(folder, { recursive: true });
  const posix = [
    ...Object.entries(variables).map(([key, value]) => `${key}=${value}`),
    'exec',
    ...command.map((word) => quoteArgument(word, 'linux')),
    '"$@"',
  ];
  await writeFile(join(folder, name), `#!/bin/sh\n${posix.join(' ')}\n`, { mode: 0o755 });
  if (process.platform !== 'win32') return {};
  const { script, env } = windowsShim(name, command, variables);
  await writeFile(join(folder, `${name}.cmd`), script);
  return env;
}

/**
 * cmd.exe reads a script in the console's code page, and its environment as Unicode. So a word that
 * is not ASCII, such as a path with an accent, goes through a variable.
 */
export function windowsShim(
  name: string,
  command: string[],
  variables: Variables,
): { script: string; env: Variables } {
  const env: Variables = {};
  const words = command.map((word, index) => {
    if (isAscii(Buffer.from(word))) return quoteArgument(word, 'win32');
    const variable = `PROOFLOOP_${name.toUpperCase()}_WORD_${index}`;
    env[variable] = word;
    return `"%${variable}%"`;
  });
  const lines = [
    '@echo off',
    'setlocal',
    ...Object.entries(variables).map(([key, value]) => `set "${key}=${value}"`),
    `${words.join(' ')} %*`,
  ];
  return { script: `${lines.join('\r\n')}\r\n`, env };
}
