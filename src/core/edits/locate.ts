import { findAnchors, under } from './anchors';
import type { Document } from './document';
import { type Edit, type EditLine, type FileEdit, newSide, oldSide, sameLines } from './edit';
import { notFound, severalMatches } from './explain';
import { isBlank } from './lines';
import { refusal, shorten } from './refuse';

export interface Placed {
  edit: Edit;
  start: number;
}

interface Matches {
  edit: Edit;
  starts: number[];
}

/** Gives each edit its one place, or refuses. Between several matches only what the diff itself says decides, never nearness. */
export function locate(document: Document, edits: Edit[], style: FileEdit['style']): Placed[] {
  if (edits.every((edit) => isWhereStated(document, edit))) return edits.map((edit) => ({ edit, start: edit.statedIndex ?? 0 }));
  let all = byLineNumbers(edits.map((edit) => matchesOf(document, edit))).map((matches) => byHeading(document, matches));
  if (style === 'hunks') all = byOrder(all);
  return all.flatMap(({ edit, starts }) => {
    const [start] = starts;
    if (start !== undefined && starts.length === 1) return [{ edit, start }];
    if (sameLines(oldSide(edit), newSide(edit))) return [];
    if (start === undefined) {
      throw refusal(`${edit.label} has no lines of ${document.path} to say where it goes.`, 'Add a few unchanged lines around the new ones.');
    }
    throw severalMatches(document.path, edit.label, starts.map((index) => index + 1), 'Add nearby lines until only one place matches.');
  });
}

/** Every match of one edit, for a caller that wants them all. */
export function matchesOf(document: Document, written: Edit): Matches {
  if (oldSide(written).length === 0) return { edit: written, starts: insertionPoints(document, written) };
  for (const edit of [written, withoutBlankEdges(written)]) {
    const starts = allowedStarts(document, edit, document.find(oldSide(edit)));
    if (starts.length > 0) return { edit, starts: closest(document, edit, starts) };
  }
  throw notFound(document, written);
}

function isWhereStated(document: Document, edit: Edit): boolean {
  return edit.statedIndex !== undefined && !edit.anchors?.length && !edit.atEndOfFile && document.hasExactly(oldSide(edit), edit.statedIndex);
}

function insertionPoints(document: Document, edit: Edit): number[] {
  if (edit.atEndOfFile || document.lines.length === 0) return [document.lines.length];
  return edit.anchors?.length ? requiredAnchors(document, edit).map((index) => index + 1) : [];
}

function requiredAnchors(document: Document, { label, anchors = [] }: Edit): number[] {
  const found = findAnchors(document, anchors);
  if (found.length > 0) return found;
  throw refusal(
    `${label} is to go under "${shorten(anchors.join('", "'))}", which is not in ${document.path}.`,
    'After @@, copy a line of the file that comes before the change, or write nothing.',
  );
}

function allowedStarts(document: Document, edit: Edit, starts: number[]): number[] {
  const anchored = edit.anchors?.length ? under(document, requiredAnchors(document, edit), starts) : starts;
  if (!edit.atEndOfFile) return anchored;
  const earliest = document.keys.findLastIndex((key) => key !== '') + 1 - oldSide(edit).length;
  const atEnd = anchored.filter((start) => start >= earliest);
  return atEnd.length > 0 ? atEnd : anchored;
}

/** Exact matches, else those that differ only in trailing whitespace, else all. A looser match on the very line stated stays a rival. */
function closest(document: Document, edit: Edit, starts: number[]): number[] {
  const wanted = oldSide(edit);
  for (const clean of [(line: string) => line, (line: string) => line.trimEnd()]) {
    const cleaned = wanted.map(clean);
    const close = new Set(starts.filter((start) => cleaned.every((line, offset) => clean(document.texts[start + offset] ?? '') === line)));
    if (close.size > 0) return starts.filter((start) => close.has(start) || start === edit.statedIndex);
  }
  return starts;
}

function withoutBlankEdges(edit: Edit): Edit {
  const matters = ({ kind, text }: EditLine): boolean => kind !== 'context' || !isBlank(text);
  const first = edit.lines.findIndex(matters);
  const lines = edit.lines.slice(first, edit.lines.findLastIndex(matters) + 1);
  return { ...edit, lines, statedIndex: edit.statedIndex === undefined ? undefined : edit.statedIndex + first };
}

/** Line numbers decide only in a diff where none of them is seen to be wrong. */
function byLineNumbers(all: Matches[]): Matches[] {
  const isWrong = ({ edit, starts }: Matches): boolean => edit.statedIndex !== undefined && !starts.includes(edit.statedIndex);
  if (all.some(isWrong)) return all;
  return all.map(({ edit, starts }) => ({ edit, starts: edit.statedIndex === undefined ? starts : [edit.statedIndex] }));
}

function byHeading(document: Document, { edit, starts }: Matches): Matches {
  if (starts.length < 2 || !edit.heading) return { edit, starts };
  const headed = under(document, findAnchors(document, [edit.heading]), starts);
  return { edit, starts: headed.length > 0 ? headed : starts };
}

/** Keeps the matches that let all hunks follow one another, if any do. */
function byOrder(all: Matches[]): Matches[] {
  let floor = -1;
  const earliest = all.map(({ starts }) => (floor = starts.find((start) => start > floor) ?? Infinity));
  if (floor === Infinity) return all;
  let ceiling = Infinity;
  const latest = all.toReversed().map(({ starts }) => (ceiling = starts.findLast((start) => start < ceiling) ?? -1)).reverse();
  return all.map(({ edit, starts }, index) => ({
    edit,
    starts: starts.filter((start) => start >= (earliest[index] ?? 0) && start <= (latest[index] ?? Infinity)),
  }));
}
