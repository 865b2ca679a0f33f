import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../domain/limits';
import { decodeText, readable } from '../edits';

/**
 * Without a BOM, and with LF line ends. `undefined` for anything but a regular text file within
 * the size limit.
 */
export async function readText(...path: string[]): Promise<string | undefined> {
  const file = join(...path);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return undefined;
  const bytes = await readFile(file).catch(() => undefined);
  const text = bytes && decodeText(bytes);
  return text && readable(text).replaceAll('\r\n', '\n');
}

export async function isFile(...path: string[]): Promise<boolean> {
  return (await stat(join(...path)).catch(() => undefined))?.isFile() ?? false;
}
