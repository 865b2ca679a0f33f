import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteArgument } from '../process';

/**
 * Writes a stand-in for a program. With its folder first on PATH, it is reached behind make and
 * package scripts too. The values of `variables` are shell text, so the caller quotes them.
 */
export async function writeShim(
  folder: string,
  name: string,
  command: string[],
  variables: Record<string, string> = {},
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const settings = Object.entries(variables);
  const posix = [
    ...settings.map(([key, value]) => `${key}=${value}`),
    'exec',
    ...command.map((word) => quoteArgument(word, 'linux')),
    '"$@"',
  ];
  await writeFile(join(folder, name), `#!/bin/sh\n${posix.join(' ')}\n`, { mode: 0o755 });
  if (process.platform !== 'win32') return;
  const windows = [
    '@echo off',
    'setlocal',
    ...settings.map(([key, value]) => `set "${key}=${value}"`),
    `${command.map((word) => quoteArgument(word)).join(' ')} %*`,
  ];
  await writeFile(join(folder, `${name}.cmd`), `${windows.join('\r\n')}\r\n`);
}
