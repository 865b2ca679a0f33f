import { posix } from 'node:path';
import * as z from 'zod';
import { findAsync, type Invocation, isFile, readText } from '../../project';
import { parseJsonAs } from '../../util/json';
import { isInside } from '../../util/paths';
import { readSettings, type Settings, settingsOfData } from './settings';

const ENDINGS = [
  '',
  '.js',
  '.cjs',
  '.mjs',
  '.ts',
  '.mts',
  '.cts',
  '.tsx',
  '/index.js',
  '/index.ts',
];
/** jest's `<rootDir>/a.js`, or what is left of `${__dirname}/a.js`. */
const FROM_OWN_FOLDER = /^(<rootDir>)?\//;
const HAS_NAME = /\w/;

const manifestSchema = z.record(z.string(), z.unknown());

export interface Configuration {
  /** Where the runner looks, relative to its working folder. */
  files: string[];
  /** The options that name a configuration file. */
  option: RegExp;
  /** Its section of package.json. */
  manifestKey?: string;
  /** The settings whose values are files to load. */
  keys: string[];
  /** What a configuration file imports sets tests up too, and is never the product. */
  includesImports?: boolean;
  /** Whether a file that other tools read too says anything to the runner. */
  applies?: (path: string, settings: Settings) => boolean;
}

/** The project's files among the values of these options. */
export function optionFiles(
  root: string,
  { args, folder }: Invocation,
  option: RegExp,
): Promise<string[]> {
  const values = args.flatMap((argument, at) => {
    const [name = '', ...rest] = argument.split('=');
    if (!option.test(name)) return [];
    return rest.join('=') || (args[at + 1] ?? '');
  });
  return resolveAll(root, folder, values);
}

/** A runner's configuration, and the files that it has the runner load. */
export async function configuredFiles(
  root: string,
  invocation: Invocation,
  configuration: Configuration,
): Promise<string[]> {
  const { folder } = invocation;
  const { manifestKey, keys, applies = () => true } = configuration;
  const named = await optionFiles(root, invocation, configuration.option);
  const usual = configuration.files.map((name) => posix.join(folder, name));

  const found: string[] = [];
  const specifiers: string[] = [];
  for (const path of [...named, ...usual]) {
    const text = await readText(root, path);
    if (text === undefined) continue;
    const settings = await readSettings(path, text);
    if (!applies(path, settings)) continue;
    found.push(path);
    specifiers.push(...settings.stringsOf(keys));
    if (configuration.includesImports) specifiers.push(...settings.imports);
  }
  if (manifestKey) {
    const manifest = parseJsonAs(manifestSchema, await readText(root, folder, 'package.json'));
    specifiers.push(...settingsOfData(manifest?.[manifestKey]).stringsOf(keys));
  }
  const relative = specifiers.map((specifier) => specifier.replace(FROM_OWN_FOLDER, './'));
  return [...found, ...(await resolveAll(root, folder, relative))];
}

async function resolveAll(root: string, folder: string, specifiers: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const specifier of new Set(specifiers)) {
    const path = posix.join(folder, specifier);
    if (!HAS_NAME.test(specifier) || !isInside(path) || path.includes('node_modules/')) continue;
    const candidates = ENDINGS.map((ending) => posix.normalize(path + ending));
    const file = await findAsync(candidates, (candidate) => isFile(root, candidate));
    if (file !== undefined) files.push(file);
  }
  return files;
}
