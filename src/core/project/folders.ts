import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const FOREIGN_FOLDER = /(^|\/)(\.[^/]+|node_modules|vendor|target|venv|__pycache__)$/;

/** Sorted; empty where there is no such folder. */
export async function namesIn(...path: string[]): Promise<string[]> {
  return (await readdir(join(...path)).catch((): string[] => [])).sort();
}

/** The folder itself, then each one above it. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** The first candidate that is accepted. All are tried at once. */
export async function findAsync<T>(
  candidates: T[],
  accepts: (candidate: T) => Promise<boolean>,
): Promise<T | undefined> {
  const verdicts = await Promise.all(candidates.map((candidate) => accepts(candidate)));
  return candidates[verdicts.indexOf(true)];
}

/**
 * The files below a folder, relative to it and sorted. Links to folders are not followed, and
 * `.git` is never entered.
 */
export async function filesBelow(
  root: string,
  enters: (folder: string) => boolean,
  folder = '',
): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  const found = await Promise.all(
    entries.map(async (entry) => {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      if (!entry.isDirectory()) return [path];
      return entry.name !== '.git' && enters(path) ? filesBelow(root, enters, path) : [];
    }),
  );
  return found.flat().sort();
}

/** Not a folder of dependencies, build output or tool state. */
export function holdsOwnFiles(folder: string): boolean {
  return !FOREIGN_FOLDER.test(folder);
}

/** Each key is computed once. */
export function memoized<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}
