import type { Refusal } from '../domain/errors';
import type { Document } from './document';
import { type Edit, newSide, oldSide, sameLines } from './edit';
import { isBlank } from './lines';
import { occurrences } from './occurrences';
import { refusal, shorten } from './refuse';

export const LISTED_MATCHES = 20;
const SHOWN_AROUND = 6;
const LINES_THAT_VOTE = 200;
const COMMON_LINE = 500;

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
  const appliedAt = findNewText(document, edit);
  const reason = [`${edit.label} was not found in ${document.path}.`];
  if (appliedAt !== undefined)
    reason.push(`The new text is already in the file, at line ${appliedAt + 1}.`);
  reason.push(describeNearest(document, wanted, appliedAt));
  const copy =
    'Copy whole lines exactly as the file has them now, without line numbers, and send the whole edit again.';
  return refusal(
    reason.join('\n'),
    appliedAt === undefined
      ? copy
      : `If this change is already made, leave it out. Otherwise: ${copy}`,
  );
}

function findNewText(document: Document, edit: Edit): number | undefined {
  const lines = newSide(edit);
  const text = lines.join('\n').trim();
  if (!/[\p{L}\p{N}]/u.test(text) || sameLines(lines, oldSide(edit))) return undefined;
  const [start] = document.find(text.split('\n'));
  if (start !== undefined || text.length < 8) return start;
  const whole = document.texts.join('\n');
  const [at] = occurrences(whole, text, 1);
  return at === undefined ? undefined : whole.slice(0, at).split('\n').length - 1;
}

function describeNearest(
  document: Document,
  wanted: string[],
  fallback: number | undefined,
): string {
  if (document.lines.length === 0) return 'The file is empty.';
  const start =
    startByEqualLines(document, wanted) ?? fallback ?? startBySharedWords(document, wanted) ?? 0;
  const offset = Math.max(
    0,
    wanted.findIndex((line, index) => document.keys[start + index] !== line.trim()),
  );
  const centre = Math.min(Math.max(start + offset, 0), document.lines.length - 1);
  const from = Math.max(0, centre - SHOWN_AROUND);
  const shown = document.texts
    .slice(from, centre + SHOWN_AROUND + 1)
    .map((line, index) => `${from + index + 1}: ${shorten(line)}`);
  const expected = shorten(wanted[offset] ?? '') || '(a blank line)';
  return [
    'The nearest lines are:',
    ...shown,
    `At line ${centre + 1} the edit expects: ${expected}`,
  ].join('\n');
}

/** Each wanted line votes for the starts that would put it on an equal line; a rare line counts for more. */
function startByEqualLines(document: Document, wanted: string[]): number | undefined {
  const votes = new Map<number, number>();
  wanted.slice(0, LINES_THAT_VOTE).forEach((line, offset) => {
    const positions = document.positionsOf(line);
    if (!/[\p{L}\p{N}]/u.test(line) || positions.length > COMMON_LINE) return;
    for (const position of positions)
      votes.set(position - offset, (votes.get(position - offset) ?? 0) + 1 / positions.length);
  });
  return bestOf(votes);
}

function startBySharedWords(document: Document, wanted: string[]): number | undefined {
  const wordsOf = (line: string): string[] =>
    shorten(line)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const longest = wanted.reduce(
    (best, line) => (line.trim().length > best.length ? line.trim() : best),
    '',
  );
  if (isBlank(longest)) return undefined;
  const offset = wanted.findIndex((line) => line.trim() === longest);
  const words = new Set(wordsOf(longest));
  return bestOf(
    document.keys.map((line, index) => {
      const own = new Set(wordsOf(line));
      return [
        index - offset,
        [...own].filter((word) => words.has(word)).length / (own.size + words.size),
      ];
    }),
  );
}

function bestOf(scores: Iterable<[start: number, score: number]>): number | undefined {
  let best: number | undefined;
  let highest = 0;
  for (const [start, score] of scores) if (score > highest) [best, highest] = [start, score];
  return best;
}
