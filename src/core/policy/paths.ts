import { readdir, readlink, realpath } from 'node:fs/promises';
import { isAbsolute, join, parse, sep } from 'node:path';
import { pathWithin } from '../util/paths';
import { literalPattern } from '../util/patterns';
import { isSecret } from './secret-files';

const SEPARATOR = sep === '/' ? '/' : /[\\/]/;
/** Past these, a glob is not worked out, and needs approval. */
const MOST_MATCHES = 1000;
const MOST_WILDCARDS = 3;

/** Why a word that may be a path needs approval, if it does. `root` is a real path. */
export async function objectToPath(
  word: string,
  root: string,
  base: string = root,
): Promise<string | undefined> {
  if (isSecret(word)) return `${word} is a secret file.`;
  const target = await followLinks(word, base);
  if (target === undefined) return `${word} goes through a broken link.`;
  const fromRoot = pathWithin(root, target);
  if (fromRoot === undefined) return `${word} is outside the workspace.`;
  return isSecret(fromRoot) ? `${word} leads to a secret file.` : undefined;
}

/** The objection to the first of these words that has one. */
export async function objectToPaths(words: string[], root: string): Promise<string | undefined> {
  for (const word of new Set(words)) {
    const objection = await objectToPath(word, root);
    if (objection) return objection;
  }
  return undefined;
}

/** Goes name by name, as the system does: `link/..` is the parent of the link's target. */
async function followLinks(path: string, base: string): Promise<string | undefined> {
  const start = parse(path).root;
  let reached = start || base;
  for (const name of path.slice(start.length).split(SEPARATOR)) {
    const next = join(reached, name);
    const real = await realpath(next).catch(() => undefined);
    if (real === undefined && (await isLink(next))) return undefined;
    reached = real ?? next;
  }
  return reached;
}

async function isLink(path: string): Promise<boolean> {
  const target = await readlink(path).catch(() => undefined);
  return target !== undefined;
}

/** At least the words that a shell would make of this glob. Undefined if that is too much work. */
export async function expandGlob(glob: string, root: string): Promise<string[] | undefined> {
  const wildcards = glob.match(/[*?]+|\[/g) ?? [];
  if (wildcards.length > MOST_WILDCARDS) return undefined;
  let prefixes = [''];
  let paths: string[] = [];
  for (const part of glob.split('/')) {
    paths = [];
    for (const prefix of prefixes) {
      const folder = isAbsolute(prefix) ? prefix : `${root}/${prefix}`;
      const names = await namesMatching(part, folder);
      if (paths.length + names.length > MOST_MATCHES) return undefined;
      paths.push(...names.map((name) => prefix + name));
    }
    prefixes = paths.map((path) => `${path}/`);
  }
  return paths;
}

async function namesMatching(part: string, folder: string): Promise<string[]> {
  const hasWildcard = /[*?[]/.test(part);
  if (!hasWildcard) return [part];
  const entries = await readdir(folder).catch(() => undefined);
  if (!entries) return [];
  const pattern = loosePattern(part);
  const matches = ['..', ...entries].filter((name) => pattern.test(name));
  const mayMatchDotFiles = part.startsWith('.') || part.startsWith('[');
  return mayMatchDotFiles ? matches : matches.filter((name) => !name.startsWith('.'));
}

/**
 * Matches at least what a shell would. All from the first bracket to the last counts as `*`, and so
 * does `?`, which may stand for one byte of a character.
 */
function loosePattern(part: string): RegExp {
  const literals = part.replace(/\[.*\]/s, '*').split(/[*?]+/);
  return new RegExp(`^${literals.map(literalPattern).join('.*')}$`, 's');
}
