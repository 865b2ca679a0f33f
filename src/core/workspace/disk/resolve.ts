import { readdir, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf, messageOf, Refusal } from '../../domain/errors';
import { pathWithin } from '../../util/paths';
import { isGitFolderName, isReservedName } from './platform';

const MOST_LINKS = 40;
const MOST_NAMES_TRIED = 20;
const BEYOND_ASCII = /\P{ASCII}/u;
const USE_RELATIVE = 'Give the path of a file in the workspace, relative to its root.';

/** The root itself is ''. */
export async function resolveWithin(root: string, given: string): Promise<string> {
  if (given.includes('\0')) throw new Refusal('A path cannot hold a NUL character.', USE_RELATIVE);
  const real = await realPathOf(resolve(root, given)).catch((error: unknown) => {
    throw new Refusal(
      `${given} cannot be reached (${codeOf(error) ?? messageOf(error)}).`,
      USE_RELATIVE,
    );
  });
  const path = pathWithin(root, real);
  if (path === undefined) {
    throw new Refusal(`${given} is outside the workspace.`, await adviceFor(root, given));
  }
  if (path !== '') refuseUnsafe(path);
  return path;
}

/** A model that makes up an absolute path often has its end right. `../` is meant as it stands. */
async function adviceFor(root: string, given: string): Promise<string> {
  if (given.startsWith('..')) return USE_RELATIVE;
  const names = given
    .split(/[/\\]/)
    .filter((name) => name !== '')
    .slice(-MOST_NAMES_TRIED);
  for (const start of names.keys()) {
    const real = await realpath(join(root, ...names.slice(start))).catch(() => undefined);
    const path = real && pathWithin(root, real);
    if (path) return `${USE_RELATIVE} Did you mean ${path}?`;
  }
  return USE_RELATIVE;
}

/** Holds for every path that is written, wherever it came from. */
export function refuseUnsafe(path: string): void {
  const names = path.split('/');
  if (names.some(isGitFolderName)) {
    throw new Refusal(
      `${path} is inside .git, which file tools never touch.`,
      'Use a git command.',
    );
  }
  const odd = names.find((name) => ['', '.', '..'].includes(name) || isReservedName(name));
  if (odd !== undefined) {
    throw new Refusal(`"${odd}" in ${path} cannot be the name of a file.`, USE_RELATIVE);
  }
}

/**
 * The end of the path need not exist, and a link to nothing is still followed: a write would follow
 * it too.
 */
async function realPathOf(absolute: string, linksLeft = MOST_LINKS): Promise<string> {
  try {
    return await realpath(absolute);
  } catch (error) {
    const isAbsent = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    if (!isAbsent || linksLeft === 0 || dirname(absolute) === absolute) throw error;
  }
  const parent = await realPathOf(dirname(absolute), linksLeft);
  const path = join(parent, await spellingOnDisk(parent, basename(absolute)));
  const target = await readlink(path).catch(() => undefined);
  return target === undefined ? path : realPathOf(resolve(parent, target), linksLeft - 1);
}

/** An accent is one character or two, which look the same and are two names on Linux. */
async function spellingOnDisk(folder: string, name: string): Promise<string> {
  if (!BEYOND_ASCII.test(name)) return name;
  const names = await readdir(folder).catch((): string[] => []);
  if (names.includes(name)) return name;
  return names.find((other) => other.normalize() === name.normalize()) ?? name;
}
