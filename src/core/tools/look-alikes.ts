import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describeCharacter } from '../edits';
import { printableName } from '../util/wording';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const DASH = /\p{Dash}/gu;
/** Each ASCII character, and the quotes and Cyrillic and Greek letters that pass for it. */
const IMITATIONS: Record<string, string> = {
  "'": '\u2018\u2019\u02bc\u2032',
  '"': '\u201c\u201d',
  a: '\u0430',
  c: '\u0441',
  e: '\u0435',
  i: '\u0456',
  j: '\u0458',
  o: '\u043e\u03bf',
  p: '\u0440',
  s: '\u0455',
  x: '\u0445',
  y: '\u0443',
  A: '\u0410\u0391',
  B: '\u0412\u0392',
  C: '\u0421',
  E: '\u0415\u0395',
  H: '\u041d\u0397',
  I: '\u0406\u0399',
  K: '\u041a\u039a',
  M: '\u041c\u039c',
  N: '\u039d',
  O: '\u041e\u039f',
  P: '\u0420\u03a1',
  S: '\u0405',
  T: '\u0422\u03a4',
  X: '\u0425\u03a7',
  Y: '\u03a5',
  Z: '\u0396',
};
const IMITATED = new Map(
  Object.entries(IMITATIONS).flatMap(([plain, others]) =>
    Array.from(others, (other) => [other, plain] as const),
  ),
);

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
      const look = lookOf(name);
      const twin = entries.find((entry) => lookOf(entry) === look);
      if (twin === undefined) return undefined;
      return { path: folder + twin, difference: differenceOf(folder + twin, folder + name) };
    }
    folder += `${name}/`;
  }
  return undefined;
}

/** The same for names that a reader cannot tell apart. */
function lookOf(name: string): string {
  const plain = name.normalize('NFKD').replace(INVISIBLE, '').replace(DASH, '-').trim();
  return Array.from(plain, (character) => IMITATED.get(character) ?? character).join('');
}

function differenceOf(existing: string, given: string): string {
  const theirs = Array.from(existing);
  const yours = Array.from(given);
  let index = 0;
  while (theirs[index] === yours[index]) index++;
  const describe = (character: string | undefined): string =>
    character === undefined ? 'nothing' : describeCharacter(character);
  return (
    `${printableName(existing)} exists, and only looks the same: its character ${index + 1} is ` +
    `${describe(theirs[index])}, where you wrote ${describe(yours[index])}.`
  );
}
