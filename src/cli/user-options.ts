// The user's usual options, from a file of their own. The flags themselves check its values.
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Command, Option } from 'commander';
import * as z from 'zod';
import { messageOf, UsageError } from '../core/domain/errors';
import { quoted } from '../core/util/wording';
import { parseObject } from './jsonc';

/** By the names under which commander hands them to a command. */
export type OptionValues = Record<string, unknown>;

/** These belong to one command. A waiver, above all, is never a habit. */
const ONE_TIME_OPTIONS = new Set([
  ...['cwd', 'json', 'markdown', 'stop-hook', 'config', 'base', 'turn', 'message', 'add'],
  ...['kind', 'target', 'proof', 'allow-preexisting', 'accept-test-change', 'waive', 'settle'],
  ...['agent', 'turn-start', 'to-turn', 'accept-plan'],
]);
const VARIABLES_THAT_WIN: Record<string, string> = {
  model: 'PROOFLOOP_MODEL',
  baseUrl: 'PROOFLOOP_BASE_URL',
};
const HOME = /^~(?=[/\\])/;
const pathsSchema = z.array(z.string());
const scalarSchema = z.union([z.string(), z.number()]);

/** `options` are those of all commands. `path` is for messages. */
export function parseUserOptions(text: string, options: Option[], path: string): OptionValues {
  try {
    const { mcpServers, ...flags } = parseObject(text, '{"model": "gpt-5"}');
    const entries = Object.entries(flags).map(([key, value]) => parseEntry(key, value, options));
    return withServerFiles(Object.fromEntries(entries), path, mcpServers !== undefined);
  } catch (error) {
    throw new UsageError(`${path}: ${messageOf(error)} Mend the file, or give --no-config.`);
  }
}

/** The command's options, with the usual ones where neither a flag nor a variable says otherwise. */
export function withUserOptions(
  command: Command,
  usual: OptionValues,
  env: NodeJS.ProcessEnv,
): OptionValues {
  const values: OptionValues = { ...command.opts() };
  for (const option of command.options) {
    const name = option.attributeName();
    if (usual[name] === undefined || env[VARIABLES_THAT_WIN[name] ?? '']) continue;
    if (command.getOptionValueSource(name) !== 'cli') values[name] = usual[name];
    else if (name === 'allow') values[name] = [usual[name], values[name]].flat();
  }
  return values;
}

/** Paths start at the file of the options, which may hold servers itself. */
function withServerFiles(values: OptionValues, path: string, holdsServers: boolean): OptionValues {
  const named = pathsSchema.safeParse(values.mcpConfig).data ?? [];
  const files = named.map((file) =>
    resolve(
      dirname(path),
      file.replace(HOME, () => homedir()),
    ),
  );
  if (holdsServers) files.push(path);
  return files.length > 0 ? { ...values, mcpConfig: files } : values;
}

function parseEntry(key: string, value: unknown, options: Option[]): [string, unknown] {
  const written = key.replace(/^--/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const name = written.replace(/^no-/, '');
  if (ONE_TIME_OPTIONS.has(name)) {
    throw new Error(`${quoted(key)} is for one command, so it can only be a flag.`);
  }
  const option = options.find(({ long }) => long === `--${written}` || long === `--no-${name}`);
  if (!option) {
    const hint = name.endsWith('key') ? ' A key belongs in PROOFLOOP_API_KEY.' : '';
    throw new Error(`There is no option ${quoted(key)}.${hint}`);
  }
  try {
    const parsed = parseValue(option, value);
    return [option.attributeName(), name === written ? parsed : !parsed];
  } catch (error) {
    throw new Error(`The value of ${quoted(key)} is wrong. ${messageOf(error)}`, { cause: error });
  }
}

function parseValue(option: Option, value: unknown): unknown {
  if (!option.required) {
    if (typeof value !== 'boolean') throw new Error('It must be true or false.');
    return value;
  }
  let parsed: unknown;
  for (const item of [value].flat()) {
    const scalar = scalarSchema.safeParse(item).data;
    if (scalar === undefined) throw new Error('It must be a text or a number.');
    parsed = option.parseArg ? option.parseArg(String(scalar), parsed) : String(scalar);
    if (Array.isArray(value) && !Array.isArray(parsed)) throw new Error('It takes no list.');
  }
  return parsed;
}
