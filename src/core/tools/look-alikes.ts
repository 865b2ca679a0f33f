import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { firstDifference, lookOf } from '../edits';
import { printableName } from '../util/wording';

export interface LookAlike {
  /** The file or folder that is there. */
  path: string;
  /** Sentences that name the difference by code point. */
  difference: string;
}

/** What is on disk under a name that only looks like this path, or like a folder of it. */
export async function findLookAlike(root: string, path: string): Promise<LookAlike | undefined> {
  let folder = '';
  for (const name of path.split('/')) {
    const entries = await readdir(join(root, folder)).catch((): string[] => []);
    if (!entries.includes(name)) {
      const look = lookOf(name).trim();
      const twin = entries.find((entry) => lookOf(entry).trim() === look);
      if (twin === undefined) return undefined;
      return { path: folder + twin, difference: differenceOf(folder + twin, folder + name) };
    }
    folder += `${name}/`;
  }
  return undefined;
}

function differenceOf(existing: string, given: string): string {
  const { position, theirs, yours } = firstDifference(existing, given);
  return (
    `${printableName(existing)} exists, and only looks the same: its character ${position} is ` +
    `${theirs}, where you wrote ${yours}.`
  );
}
