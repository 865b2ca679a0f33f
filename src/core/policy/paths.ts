import { readdir, readlink, realpath } from 'node:fs/promises';
import { isAbsolute, join, parse, relative, sep } from 'node:path';
import { isSecret } from './secret-files';

const SEPARATOR = sep === '/' ? '/' : /[\\/]/;
/** Past these, a glob is not worked out, and asks. */
const MOST_MATCHES = 1000;
const MOST_WILDCARDS = 3;

/** Why a word that may be a path needs approval, if it does. `root` is a real path. */
export async function objectToPath(
  word: string,
  root: string,
  base: string = root,
): Promise<string | undefined> {
  if (isSecret(word)) return `${word} is a secret file.`;
  const target = await follow(word, base);
  if (target === undefined) return `${word} goes through a broken link.`;
  const fromRoot = relative(root, target);
  if (fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot))
    return `${word} is outside the workspace.`;
  return isSecret(fromRoot) ? `${word} leads to a secret file.` : undefined;
}

/** Goes name by name, as the system does: `link/..` is the parent of the link's target. */
async function follow(path: string, base: string): Promise<string | undefined> {
  const start = parse(path).root;
  let reached = start || base;
  for (const name of path.slice(start.length).split(SEPARATOR)) {
    const next = join(reached, name);
    const real = await realpath(next).catch(() => undefined);
    if (real === undefined && (await readlink(next).catch(() => undefined))) return undefined;
    reached = real ?? next;
  }
  return reached;
}

/** At least the words that a shell would make of this glob; undefined if they are too many, or too hard to tell. */
export async function expandGlob(glob: string, root: string): Promise<string[] | undefined> {
  if ((glob.match(/[*?]+|\[/g) ?? []).length > MOST_WILDCARDS) return undefined;
  let paths = [''];
  for (const [index, part] of glob.split('/').entries()) {
    const folders = paths.map((path) => (index === 0 ? '' : `${path}/`));
    paths = [];
    for (const folder of folders) {
      const names = /[*?[]/.test(part)
        ? await namesMatching(part, isAbsolute(folder) ? folder : `${root}/${folder}`)
        : [part];
      if (paths.length + names.length > MOST_MATCHES) return undefined;
      paths.push(...names.map((name) => folder + name));
    }
  }
  return paths;
}

async function namesMatching(part: string, folder: string): Promise<string[]> {
  // Everything from the first bracket to the last counts as one wildcard, and `?` may stand for one byte of a character.
  const source = part
    .replace(/\[.*\]/s, '*')
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replace(/[*?]+/g, '.*');
  const pattern = new RegExp(`^${source}$`, 's');
  const names = await readdir(folder).then(
    (found) => ['..', ...found],
    () => [],
  );
  return names.filter(
    (name) => (!name.startsWith('.') || /^[.[]/.test(part)) && pattern.test(name),
  );
}
