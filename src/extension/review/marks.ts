import type { Hunk } from '../../core/domain/files';
import type { ReviewHunk } from '../../core/domain/review';
import { readable } from '../../core/session';

/** A hunk that awaits Keep or Undo, where it stands in the text that the user sees. */
export interface Mark extends ReviewHunk {
  path: string;
}

/** The editor shows one kind of line end, and U+FFFD for a byte that does not decode. */
export const asShown = (text: string): string => readable(text).replaceAll('\r\n', '\n');

export function marksOf(path: string, hunks: ReviewHunk[]): Mark[] {
  return hunks.filter(({ decision }) => decision === 'pending').map((hunk) => ({ ...hunk, path }));
}

/** A file's creation or deletion is marked on all of its lines. */
export function spanning(mark: Mark, text: string): Mark {
  return { ...mark, oldLines: [], newStart: 1, newLines: text.match(/[^\n]*\n|[^\n]+/g) ?? [] };
}

/** The first and last line of a mark, from 0. A removal stands on the line that follows it. */
export function extentOf(
  { newStart, newLines }: Hunk,
  lineCount: number,
): { first: number; last: number } {
  const first = Math.max(Math.min(newStart, lineCount) - 1, 0);
  return { first, last: first + Math.max(newLines.length - 1, 0) };
}
