import type { HunkOwner } from '../domain/review';
import type { Document } from './document';

/** Lines [from, to) of a document, counting from 0. */
export interface Range {
  from: number;
  to: number;
}

/** A change of the run, and where it lies in one version of the file. */
export interface TracedHunk extends Range {
  id: string;
  owner: HunkOwner;
  kept: boolean;
  oldLines: Document;
  newLines: Document;
  /**
   * `intact`: the range holds `newLines`. `edited`: the user has changed them. `gone`: it was taken
   * back, and is remembered in case it returns.
   */
  status: 'intact' | 'edited' | 'gone';
  /** The run went on to change lines that the user had edited, so `newLines` holds work of both. */
  mixed: boolean;
}

/** One version of a file, with its hunks in order. They never overlap. */
export interface Trace {
  document: Document;
  hunks: readonly TracedHunk[];
}

export function isPresent({ status }: TracedHunk): boolean {
  return status !== 'gone';
}

export function holdsUsersWork({ status, mixed }: TracedHunk): boolean {
  return status === 'edited' || mixed;
}

/** The lines of that range, with these hunks of it taken back. They are in order. */
export function linesWithout(
  document: Document,
  hunks: readonly TracedHunk[],
  range: Range = { from: 0, to: document.length },
): string[] {
  const parts: Document[] = [];
  let next = range.from;
  for (const { from, to, oldLines } of hunks) {
    parts.push(document.slice(next, from), oldLines);
    next = to;
  }
  parts.push(document.slice(next, range.to));
  return parts.flat();
}

export function holdsAt(document: Document, index: number, lines: Document): boolean {
  if (index + lines.length > document.length) return false;
  return lines.every((line, offset) => document[index + offset] === line);
}

export function holdsExactly(document: Document, { from, to }: Range, lines: Document): boolean {
  return to - from === lines.length && holdsAt(document, from, lines);
}
