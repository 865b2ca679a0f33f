import type { Refusal } from '../domain/errors';
import { describeCharacter, readable } from './encoding';
import { differences } from './hunks';
import { splitLines } from './lines';
import { refusal } from './refuse';

const NOT_ASCII = /\P{ASCII}/u;
/** In Shift-JIS, GBK, GB18030 and Big5, the second of these may be a part of the first. */
const MAYBE_ONE_CHARACTER = /^\P{ASCII}[0-9\x40-\x7e]$/u;

/**
 * Carries an edit of `readable(before)` over to `before`, the text of a file that did not decode.
 * Only ASCII may come and go, since nothing says what the other bytes mean.
 */
export function spliceAscii(path: string, before: string, edited: string): string {
  const oldLines = splitLines(before);
  const newLines = splitLines(edited);
  const parts: string[] = [];
  let next = 0;
  for (const { oldFrom, oldTo, newFrom, newTo } of differences(oldLines.map(readable), newLines)) {
    parts.push(oldLines.slice(next, oldFrom).join(''));
    parts.push(spliceLines(path, oldLines.slice(oldFrom, oldTo), newLines.slice(newFrom, newTo)));
    next = oldTo;
  }
  parts.push(oldLines.slice(next).join(''));
  return parts.join('');
}

function spliceLines(path: string, oldLines: string[], newLines: string[]): string {
  if (oldLines.length !== newLines.length) {
    return spliceMiddle(path, oldLines.join(''), newLines.join(''));
  }
  return oldLines.map((line, index) => spliceMiddle(path, line, newLines[index] ?? '')).join('');
}

/** Keeps the start and the end that both texts share, and replaces what lies between. */
function spliceMiddle(path: string, before: string, edited: string): string {
  const shown = readable(before);
  if (shown === edited) return before;
  const shortest = Math.min(shown.length, edited.length);
  let start = 0;
  while (start < shortest && shown[start] === edited[start]) start++;
  let tail = 0;
  while (start + tail < shortest && shown.at(-1 - tail) === edited.at(-1 - tail)) tail++;

  const end = shown.length - tail;
  const added = edited.slice(start, edited.length - tail);
  if (NOT_ASCII.test(shown.slice(start, end))) {
    throw undecodedRefusal(path, 'replace bytes that did not decode');
  }
  const foreign = NOT_ASCII.exec(added)?.[0];
  if (foreign) throw undecodedRefusal(path, `write ${describeCharacter(foreign)} into it`);
  if (start > 0 && MAYBE_ONE_CHARACTER.test(shown.slice(start - 1, start + 1))) {
    throw undecodedRefusal(path, 'change a byte that may be part of the character before it');
  }
  return before.slice(0, start) + added + before.slice(end);
}

function undecodedRefusal(path: string, effect: string): Refusal {
  return refusal(
    `The encoding of ${path} is not known, and this edit would ${effect}.`,
    'Change only ASCII text, one place at a time, and leave each \ufffd where it is. ' +
      "Or ask the user to name the file's encoding, with --encoding or VS Code's files.encoding.",
  );
}
