// A file that the source loads or embeds is part of the product, whatever it is called.
import { posix } from 'node:path';
import { decodeText } from '../edits';
import { blend, couldLoad, type Loader, loads } from '../project';
import { namedPathsIn } from '../syntax/named-paths';
import { literalPattern } from '../util/patterns';
import type { Workspace } from '../workspace';
import { filesThatMention } from './mentions';

const MAX_MATCHES = 20_000;
/** A search takes patterns of up to 4,000 characters. */
const LONGEST_PATTERN = 3500;

/** For each of these files that the source loads, one source file that does. */
export async function findLoaders(
  workspace: Workspace,
  targets: string[],
  counts: (loader: string, target: string) => boolean = couldLoad,
): Promise<Map<string, string>> {
  const loaders = new Map<string, string>();
  if (targets.length === 0) return loaders;
  const signs = [...new Set(targets.flatMap(signsOf))].join('|');
  const mentions =
    signs.length <= LONGEST_PATTERN
      ? await filesThatMention(workspace, signs, MAX_MATCHES)
      : undefined;

  for (const path of (mentions ?? (await workspace.listFiles())).toSorted()) {
    const open = targets.filter((target) => !loaders.has(target) && counts(path, target));
    const loader = open.length > 0 ? await readLoader(workspace, path, signs) : undefined;
    for (const target of open) {
      if (loader && loads(loader, target)) loaders.set(target, path);
    }
  }
  return loaders;
}

/** Patterns of which code that loads the file holds at least one. */
function signsOf(path: string): string[] {
  const { dir, name, base, ext } = posix.parse(path);
  const words = [name, ...dir.split('/')].filter((word) => word !== '').map(literalPattern);
  const signs = [
    'go:embed',
    literalPattern(base),
    ...words.map((word) => `["'\`/]${word}(["'\`]|\\.[cm]?js|/[*$"'\`{])`),
  ];
  if (ext !== '') signs.push(`["'}*]${literalPattern(ext)}["'\`]`);
  if (ext === '.py') signs.push(...words.map((word) => `^\\s*(from|import) .*\\b${word}\\b`));
  return signs;
}

/** Without the tests that the file carries: what only they load is on the test side. */
async function readLoader(
  workspace: Workspace,
  path: string,
  signs: string,
): Promise<Loader | undefined> {
  const file = await workspace.read(path).catch(() => undefined);
  const text = file && decodeText(file.bytes);
  if (!text || !new RegExp(signs, 'm').test(text)) return undefined;
  const source = (await blend(path, { sourceFrom: text, testsFrom: null })) ?? text;
  return { path, ...(await namedPathsIn(path, source)) };
}
