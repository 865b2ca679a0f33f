// Characters that a reader cannot tell apart.
import type { Document } from './document';
import { describeCharacter } from './encoding';
import { occurrences } from './occurrences';

/** Each costs a pass over the file. */
const LINES_TRIED = 5;
const UNUSUAL = /[\t\P{ASCII}]/gu;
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

/** The same for texts that look the same. */
export function lookOf(text: string): string {
  return text.replace(UNUSUAL, (character) => {
    if (character === '\t') return ' ';
    const plain = character.normalize('NFKD').replace(INVISIBLE, '').replace(DASH, '-');
    return Array.from(plain, (part) => IMITATED.get(part) ?? part).join('');
  });
}

/** A sentence on the character by which one of these lines misses a text that looks the same. */
export function describeLookAlike(document: Document, wanted: string[]): string | undefined {
  const missing = wanted.filter((line) => document.positionsOf(line).length === 0);
  if (missing.length === 0) return undefined;
  const whole = document.texts.join('\n');
  const look = lookOf(whole);
  for (const given of missing.slice(0, LINES_TRIED).map((line) => line.trim())) {
    if (lookOf(given) === '' || occurrences(whole, given, 1).length > 0) continue;
    const [at] = occurrences(look, lookOf(given), 1);
    if (at === undefined) continue;

    const linesUpToIt = look.slice(0, at).split('\n');
    const line = document.texts[linesUpToIt.length - 1] ?? '';
    const existing = withoutStart(line, linesUpToIt.at(-1)?.length ?? 0);
    const { theirs, yours } = firstDifference(existing, given);
    return `Line ${linesUpToIt.length} only looks the same: it has ${theirs}, where you wrote ${yours}.`;
  }
  return undefined;
}

/** `lookLength` counts in the line's look, where a character may take more room or none. */
function withoutStart(line: string, lookLength: number): string {
  let looked = 0;
  let offset = 0;
  for (const character of line) {
    if (looked >= lookLength) break;
    looked += lookOf(character).length;
    offset += character.length;
  }
  return line.slice(offset);
}

interface Difference {
  /** In characters, from 1. */
  position: number;
  theirs: string;
  yours: string;
}

/** Names both characters by their code points. */
export function firstDifference(existing: string, given: string): Difference {
  const theirs = Array.from(existing);
  const yours = Array.from(given);
  let index = 0;
  while (index < theirs.length && theirs[index] === yours[index]) index++;
  const describe = (character: string | undefined): string =>
    character === undefined ? 'nothing' : describeCharacter(character);
  return { position: index + 1, theirs: describe(theirs[index]), yours: describe(yours[index]) };
}
