import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/domain/errors';
import { pathWithin } from '../../core/util/paths';
import { AGENTS } from './agents';
import { findOurHooks } from './settings-text';

/** With its BOM. Undefined if there is no such file. */
export async function readSettings(path: string): Promise<string | undefined> {
  const bytes = await fs.readFile(path).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  });
  const text = bytes?.toString();
  if (bytes && !bytes.equals(Buffer.from(text ?? ''))) throw new Error('It is not in UTF-8.');
  return text;
}

/** Whole or not at all. A link stays a link, and the file keeps its permissions. */
export async function writeSettings(path: string, text: string): Promise<void> {
  const target = await fs.realpath(path).catch(() => undefined);
  if (target === undefined) {
    await fs.mkdir(dirname(path), { recursive: true });
    return fs.writeFile(path, text);
  }
  await fs.access(target, fs.constants.W_OK);
  const { mode } = await fs.stat(target);
  const draft = `${target}.${randomUUID()}`;
  try {
    await fs.writeFile(draft, text, { mode });
    await fs.chmod(draft, mode);
    await fs.rename(draft, target);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

/** Removes the file, and the folders up to the project that held nothing else. */
export async function removeSettings(project: string, file: string): Promise<void> {
  await fs.rm(join(project, file));
  for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) {
    await fs.rmdir(join(project, folder)).catch(() => undefined);
  }
}

/** The files of the project in which our hook is set up, for any agent. */
export async function filesWithOurHook(project: string): Promise<string[]> {
  const root = await fs.realpath(project).catch(() => project);
  const files = Object.values(AGENTS).flatMap(({ settingsFiles }) => settingsFiles);
  const found: string[] = [];
  for (const file of files) {
    const path = join(root, file);
    if (!(await holdsOurHook(path))) continue;
    found.push(pathWithin(root, await fs.realpath(path)) ?? file);
  }
  return found;
}

export async function holdsOurHook(path: string): Promise<boolean> {
  try {
    return findOurHooks((await readSettings(path)) ?? '').length > 0;
  } catch {
    return false;
  }
}
