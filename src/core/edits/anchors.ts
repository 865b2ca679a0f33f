import type { Document } from './document';
import { occurrences } from './occurrences';

/** The lines that the last anchor names, each anchor being looked for under the one before it. */
export function findAnchors(document: Document, anchors: string[]): number[] {
  let found: number[] | undefined;
  for (const anchor of anchors) {
    const named = linesNamed(document, anchor.trim());
    found = found ? under(document, found, named) : named;
  }
  return found ?? [];
}

/** The starts inside an anchor's block, or else those after the first anchor. */
export function under(document: Document, anchorLines: number[], starts: number[]): number[] {
  const within = inside(document, anchorLines, starts);
  if (within.length > 0) return within;
  const [firstAnchor = Infinity] = anchorLines;
  return starts.filter((start) => start >= firstAnchor);
}

/** The starts in the indented block that an anchor opens. If it opens none, on the next line. */
export function inside(document: Document, anchorLines: number[], starts: number[]): number[] {
  document.spend(anchorLines.length * starts.length);
  const blocks = anchorLines.map((from) => ({
    from,
    to: Math.max(document.blockEnd(from), from + 2),
  }));
  return starts.filter((start) => blocks.some(({ from, to }) => from <= start && start < to));
}

/** An anchor may be only part of its line, as `class Parser` is of `export class Parser {`. */
function linesNamed(document: Document, anchor: string): number[] {
  const whole = document.positionsOf(anchor);
  if (whole.length > 0) return whole;
  document.spend(document.keys.length + document.size / 16);
  return document.keys.flatMap((line, index) => (hasWholeWords(line, anchor) ? [index] : []));
}

function hasWholeWords(line: string, words: string): boolean {
  const splitsAWord = (at: number): boolean => at > 0 && /^\w\w$/.test(line.slice(at - 1, at + 1));
  const [start] = occurrences(line, words, 1);
  return start !== undefined && !splitsAWord(start) && !splitsAWord(start + words.length);
}
