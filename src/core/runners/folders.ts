import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Sorted; empty where there is no such folder. */
export async function namesIn(...path: string[]): Promise<string[]> {
  return (await readdir(join(...path)).catch((): string[] => [])).sort();
}

/** The folder itself, then each one above it. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

export async function findAsync<T>(candidates: T[], accepts: (candidate: T) => Promise<boolean>): Promise<T | undefined> {
  const verdicts = await Promise.all(candidates.map(accepts));
  return candidates[verdicts.indexOf(true)];
}
