import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../domain/limits';

/**
 * Without a BOM, and with LF line ends. `undefined` for anything but a regular file within the
 * size limit.
 */
export async function readText(...path: string[]): Promise<string | undefined> {
  const file = join(...path);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return undefined;
  const text = await readFile(file, 'utf8').catch(() => undefined);
  return text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

export async function isFile(...path: string[]): Promise<boolean> {
  return (await stat(join(...path)).catch(() => undefined))?.isFile() ?? false;
}
