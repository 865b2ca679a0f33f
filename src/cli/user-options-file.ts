import { readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Option } from 'commander';
import { codeOf, messageOf, UsageError } from '../core/domain/errors';
import { decodeText } from '../core/session';
import { pathWithin } from '../core/util/paths';
import { printLines } from './terminal';
import { type OptionValues, parseUserOptions } from './user-options';

/** Empty if there is no such file. `options` are those of all commands. */
export async function readUserOptions(cwd: string, options: Option[]): Promise<OptionValues> {
  const { PROOFLOOP_CONFIG: named } = process.env;
  if (named === '') return {};
  const path = resolve(named ?? join(settingsFolder(), 'proofloop', 'config.json'));
  const bytes = await readFile(path).catch((error: unknown) => {
    const isMissing = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    if (isMissing && named === undefined) return undefined;
    throw new UsageError(`The options file ${path} cannot be read: ${messageOf(error)}`);
  });
  if (!bytes) return {};

  if (!(await isTrusted(path, cwd))) return {};
  const text = decodeText(bytes);
  if (text === undefined) throw new UsageError(`The options file ${path} is not text.`);
  return parseUserOptions(text, options, path);
}

function settingsFolder(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const named = process.platform === 'win32' ? APPDATA : XDG_CONFIG_HOME;
  return named && isAbsolute(named) ? named : join(homedir(), '.config');
}

/** In the workspace a repository, or the model, could have written it. Says so, if it is there. */
export async function isTrusted(path: string, cwd: string): Promise<boolean> {
  const root = await realpath(cwd).catch(() => resolve(cwd));
  const spellings = [path, await realpath(path).catch(() => path)];
  if (spellings.every((spelling) => pathWithin(root, spelling) === undefined)) return true;
  printLines([`proofloop: ${path} is inside the workspace, so it is ignored.`], process.stderr);
  return false;
}
