import type { Hunk } from '../../core/domain/files';
import { hunksBetween, readable } from '../../core/session';

/** A change under review, where it stands in the text that the user sees. */
export interface Mark extends Hunk {
  /** The hunks of the saved file that it stands for. */
  sources: Hunk[];
}

/**
 * Lines [start, end) of the saved file, from 0, with the run's hunks and the user's edits that lie
 * in them.
 */
interface Stretch {
  start: number;
  end: number;
  hunks: Hunk[];
  /** How many lines the user's edits added there. */
  growth: number;
}

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The editor shows one kind of line end, and U+FFFD for a byte that does not decode. */
export const asShown = (text: string): string => readable(text).replaceAll('\r\n', '\n');

function overlap(a: Stretch, b: Stretch): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

function stretchesOf(hunks: Hunk[], edits: Hunk[]): Stretch[] {
  const single: Stretch[] = [
    ...hunks.map((hunk) => ({
      start: hunk.newStart - 1,
      end: hunk.newStart - 1 + hunk.newLines.length,
      hunks: [hunk],
      growth: 0,
    })),
    ...edits.map(({ oldStart, oldLines, newLines }) => ({
      start: oldStart - 1,
      end: oldStart - 1 + oldLines.length,
      hunks: [],
      growth: newLines.length - oldLines.length,
    })),
  ];
  const joined: Stretch[] = [];
  for (const next of single.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = joined.at(-1);
    if (last && overlap(last, next)) {
      Object.assign(last, {
        end: Math.max(last.end, next.end),
        hunks: [...last.hunks, ...next.hunks],
        growth: last.growth + next.growth,
      });
    } else joined.push(next);
  }
  return joined;
}

function linesBefore({ start, end, hunks }: Stretch, saved: string[]): string[] {
  let next = start;
  const restored = hunks.flatMap(({ newStart, newLines, oldLines }) => {
    const between = saved.slice(next, newStart - 1);
    next = newStart - 1 + newLines.length;
    return [...between, ...oldLines];
  });
  return [...restored, ...saved.slice(next, end)];
}

/**
 * Carries the run's `hunks` in `savedText` over to `editedText`. What the user typed inside a hunk
 * becomes part of it; what they typed elsewhere is theirs, and gets no mark. A hunk that they took
 * back by hand is gone.
 */
export function followEdits(hunks: Hunk[], savedText: string, editedText: string): Mark[] {
  const [saved, edited] = [linesOf(savedText), linesOf(editedText)];
  const marks: Mark[] = [];
  let typed = 0;
  let marked = 0;
  for (const stretch of stretchesOf(
    hunks,
    hunksBetween(asShown(savedText), asShown(editedText)),
  )) {
    const start = stretch.start + typed;
    typed += stretch.growth;
    if (stretch.hunks.length === 0) continue;
    const oldLines = linesBefore(stretch, saved);
    const newLines = edited.slice(start, stretch.end + typed);
    if (isTakenBack(stretch, saved, oldLines, newLines)) continue;
    marks.push({
      oldStart: start + 1 - marked,
      oldLines,
      newStart: start + 1,
      newLines,
      sources: stretch.hunks,
    });
    marked += newLines.length - oldLines.length;
  }
  return marks;
}

/** A hunk that the user left alone stays, even if it changes nothing but line ends. */
function isTakenBack(
  { start, end }: Stretch,
  saved: string[],
  oldLines: string[],
  newLines: string[],
): boolean {
  const now = asShown(newLines.join(''));
  return (
    now === asShown(oldLines.join('')) &&
    now !== asShown(saved.slice(start, end).join(''))
  );
}

/** The first and last line of a mark, from 0. A removal stands on the line that follows it. */
export function extentOf(
  { newStart, newLines }: Hunk,
  lineCount: number,
): { first: number; last: number } {
  const first = Math.min(newStart, lineCount) - 1;
  return { first, last: first + Math.max(newLines.length - 1, 0) };
}

export function isSameChange(a: Hunk, b: Hunk): boolean {
  return a.oldLines.join('') === b.oldLines.join('') && a.newLines.join('') === b.newLines.join('');
}
