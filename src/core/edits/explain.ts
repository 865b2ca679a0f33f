import type { Refusal } from '../domain/errors';
import type { Document } from './document';
import { type Edit, newSide, oldSide, sameLines } from './edit';
import { hasLineNumber, LEAVE_NUMBERS_OUT, numberedLine } from './line-numbers';
import { describeLookAlike } from './look-alikes';
import { occurrences } from './occurrences';
import { refusal, shorten } from './refuse';

export const LISTED_MATCHES = 20;
const SHOWN_AROUND = 6;
const LINES_THAT_VOTE = 200;
/** A line that occurs more often than this says nothing about a place. */
const COMMON_LINE = 500;
/** A shorter text may be inside some line by chance. */
const SHORTEST_TELLING_TEXT = 8;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const WORD = /[\p{L}\p{N}]+/gu;
const COPY_EXACTLY =
  'Copy whole lines exactly as the file has them now, without line numbers, and send the whole edit again.';

export function severalMatches(
  path: string,
  label: string,
  lineNumbers: number[],
  next: string,
): Refusal {
  const many = lineNumbers.length > LISTED_MATCHES;
  const list = [...new Set(lineNumbers.slice(0, LISTED_MATCHES))].join(', ');
  const count = many ? `more than ${LISTED_MATCHES}` : lineNumbers.length;
  return refusal(
    `${label} matches ${count} places in ${path}, at lines ${list}${many ? ' and later' : ''}.`,
    next,
  );
}

export function alreadyMade(path: string, label: string, index: number): Refusal {
  return refusal(
    `${label}: the new text is already in ${path}, at line ${index + 1}.`,
    'Leave this change out, and send the rest again.',
  );
}

/** Similarity only chooses what to show here. It never places an edit. */
export function notFound(document: Document, edit: Edit): Refusal {
  const wanted = oldSide(edit);
  const [elsewhere] = edit.anchors?.length ? document.find(wanted) : [];
  if (elsewhere !== undefined) {
    const reason = `${edit.label} matches ${document.path} at line ${elsewhere + 1}, which is before its @@ line.`;
    return refusal(reason, 'Correct the @@ line, or write nothing after @@.');
  }
  let missed = `${edit.label} was not found in ${document.path}.`;
  if (wanted.some(hasLineNumber) && !document.texts.some(hasLineNumber)) {
    return refusal(`${missed} It has line numbers.`, LEAVE_NUMBERS_OUT);
  }
  const lookAlike = describeLookAlike(document, wanted);
  if (lookAlike) missed += ` ${lookAlike}`;
  const appliedAt = findNewText(document, edit);
  const nearest = describeNearest(document, wanted, appliedAt);
  if (appliedAt === undefined) return refusal(`${missed}\n${nearest}`, COPY_EXACTLY);
  return refusal(
    `${missed}\nThe new text is already in the file, at line ${appliedAt + 1}.\n${nearest}`,
    `If this change is already made, leave it out. Otherwise: ${COPY_EXACTLY}`,
  );
}

function findNewText(document: Document, edit: Edit): number | undefined {
  const lines = newSide(edit);
  const text = lines.join('\n').trim();
  if (!LETTER_OR_DIGIT.test(text) || sameLines(lines, oldSide(edit))) return undefined;
  const [start] = document.find(text.split('\n'));
  if (start !== undefined || text.length < SHORTEST_TELLING_TEXT) return start;
  const whole = document.texts.join('\n');
  const [at] = occurrences(whole, text, 1);
  if (at === undefined) return undefined;
  return whole.slice(0, at).split('\n').length - 1;
}

/** Shows the lines around the first difference from the likeliest place. */
function describeNearest(
  document: Document,
  wanted: string[],
  fallback: number | undefined,
): string {
  if (document.lines.length === 0) return 'The file is empty.';
  const start =
    startByEqualLines(document, wanted) ?? fallback ?? startBySharedWords(document, wanted) ?? 0;
  const mismatch = wanted.findIndex((line, index) => document.keys[start + index] !== line.trim());
  const offset = Math.max(0, mismatch);
  const centre = Math.min(Math.max(start + offset, 0), document.lines.length - 1);
  const from = Math.max(0, centre - SHOWN_AROUND);
  const shown = document.texts
    .slice(from, centre + SHOWN_AROUND + 1)
    .map((line, index) => numberedLine(from + index + 1, shorten(line)));
  const expected = shorten(wanted[offset] ?? '') || '(a blank line)';
  return [
    'The nearest lines are:',
    ...shown,
    `At line ${centre + 1} the edit expects: ${expected}`,
  ].join('\n');
}

/** Each wanted line votes for the starts that put it on an equal line. A rare line counts more. */
function startByEqualLines(document: Document, wanted: string[]): number | undefined {
  const votes = new Map<number, number>();
  for (const [offset, line] of wanted.slice(0, LINES_THAT_VOTE).entries()) {
    const positions = document.positionsOf(line);
    if (!LETTER_OR_DIGIT.test(line) || positions.length > COMMON_LINE) continue;
    for (const position of positions) {
      const start = position - offset;
      votes.set(start, (votes.get(start) ?? 0) + 1 / positions.length);
    }
  }
  return bestStart(votes);
}

/** Puts the longest wanted line on the line that shares the most words with it. */
function startBySharedWords(document: Document, wanted: string[]): number | undefined {
  const keys = wanted.map((line) => line.trim());
  const longest = keys.reduce((best, key) => (key.length > best.length ? key : best), '');
  if (longest === '') return undefined;
  const offset = keys.indexOf(longest);
  const words = wordsOf(longest);
  const scores = document.keys.map((line, index): Score => {
    const own = wordsOf(line);
    const shared = [...own].filter((word) => words.has(word));
    return [index - offset, shared.length / (own.size + words.size)];
  });
  return bestStart(scores);
}

function wordsOf(line: string): Set<string> {
  return new Set(shorten(line).toLowerCase().match(WORD));
}

type Score = [start: number, score: number];

function bestStart(scores: Iterable<Score>): number | undefined {
  let best: number | undefined;
  let highest = 0;
  for (const [start, score] of scores) {
    if (score > highest) {
      best = start;
      highest = score;
    }
  }
  return best;
}
