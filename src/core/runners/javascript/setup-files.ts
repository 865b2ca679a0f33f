import { posix } from 'node:path';
import * as z from 'zod';
import { isInside } from '../../util/paths';
import { findAsync } from '../../project/folders';
import { isFile, readText } from '../../project/project-files';
import { parseJson } from '../../util/json';
import type { Invocation } from '../runner';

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

interface Configuration {
  /** Where the runner looks, relative to its working folder. */
  files: string[];
  /** Files that the command names, relative to the root. */
  named: string[];
  manifestKey?: string;
  /** A file whose name starts so counts only if its text matches. */
  mustHold?: Record<string, RegExp>;
  /** The settings whose values are files to load. */
  settings: string[];
}

/** The project's files among the values of these options. */
export function optionFiles(
  root: string,
  { args, folder }: Invocation,
  option: RegExp,
): Promise<string[]> {
  const values = args.flatMap((argument, at) => {
    const [name = '', ...value] = argument.split('=');
    return option.test(name) ? [value.join('=') || (args[at + 1] ?? '')] : [];
  });
  return resolveAll(root, folder, values);
}

/** A runner's configuration, and the files that it has the runner load. It is read as text, never run. */
export async function configuredFiles(
  root: string,
  { folder }: Invocation,
  configuration: Configuration,
): Promise<string[]> {
  const { files, named, manifestKey, mustHold = {}, settings } = configuration;
  const found: string[] = [];
  const texts: string[] = [];
  for (const file of [...named, ...files.map((name) => posix.join(folder, name))]) {
    const text = await readText(root, file);
    const required = Object.entries(mustHold).find(([start]) =>
      posix.basename(file).startsWith(start),
    )?.[1];
    if (text === undefined || required?.test(text) === false) continue;
    found.push(file);
    texts.push(text);
  }
  const manifest = z
    .record(z.string(), z.unknown())
    .safeParse(parseJson(await readText(root, folder, 'package.json'))).data;
  if (manifestKey && manifest?.[manifestKey]) texts.push(JSON.stringify(manifest[manifestKey]));
  return [
    ...found,
    ...(await resolveAll(
      root,
      folder,
      texts.flatMap((text) => valuesOf(text, settings)),
    )),
  ];
}

/** In JavaScript, JSON, YAML or mocha.opts: one value, a list in brackets, or a list of dashes. */
function valuesOf(text: string, settings: string[]): string[] {
  const setting = new RegExp(
    String.raw`\b(?:${settings.join('|')})['"]?[: ]((?:\n *- .*)+| *\[[^\]]{0,2000}\]|[^,\n]*)`,
    'g',
  );
  return [...text.matchAll(setting)].flatMap(
    ([, value = '']) => value.replaceAll('<rootDir>', '.').match(/[\w@./-]+/g) ?? [],
  );
}

async function resolveAll(root: string, folder: string, specifiers: string[]): Promise<string[]> {
  const paths = specifiers
    .filter((specifier) => /\w/.test(specifier))
    .map((specifier) => posix.join(folder, specifier))
    .filter(isInside);
  const files = await Promise.all(
    paths.map((path) =>
      findAsync(
        ENDINGS.map((ending) => path + ending),
        (file) => isFile(root, file),
      ),
    ),
  );
  return files
    .filter((file) => file !== undefined)
    .filter((file) => !file.includes('node_modules/'));
}
