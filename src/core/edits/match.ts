import { findAnchors, inside, under } from './anchors';
import type { Document } from './document';
import { type Edit, type EditLine, newSide, oldSide } from './edit';
import { alreadyMade, notFound } from './explain';
import { isBlank } from './lines';
import { refusal, shorten } from './refuse';

export interface Matches {
  /** The reading of the edit that matched. */
  edit: Edit;
  starts: number[];
}

/** Every place where one edit fits, whitespace aside. Old lines that fit nowhere are refused. */
export function matchesOf(document: Document, written: Edit): Matches {
  const anchorLines = requiredAnchors(document, written);
  if (oldSide(written).length === 0) {
    const isAtEnd = written.atEndOfFile === true || document.lines.length === 0;
    return {
      edit: written,
      starts: isAtEnd ? [document.lines.length] : anchorLines.map((index) => index + 1),
    };
  }
  const readings = [
    written,
    withoutBlankEdges(written),
    withoutBlankEdges(withBlanksAdded(written)),
  ];
  for (const edit of readings) {
    const starts = atEndIfAsked(document, edit, anchored(document, edit, anchorLines));
    if (starts.length === 0) continue;
    checkNotMade(document, edit, anchorLines, starts);
    return { edit, starts };
  }
  throw notFound(document, written);
}

/**
 * Keeps the exact matches, else those that differ only in trailing whitespace. A looser match on
 * the very line stated stays too. If any of the edits is wrongly indented, an exact match of
 * another may be chance, and all matches stay.
 */
export function byWhitespace(document: Document, all: Matches[]): Matches[] {
  const closest = all.map((matches) => closestStarts(document, matches));
  if (closest.includes(undefined)) return all;
  return all.map(({ edit, starts }, index) => ({
    edit,
    starts: starts.filter((start) => closest[index]?.has(start) || start === edit.statedIndex),
  }));
}

function closestStarts(document: Document, { edit, starts }: Matches): Set<number> | undefined {
  for (const clean of [(line: string) => line, (line: string) => line.trimEnd()]) {
    const wanted = oldSide(edit).map(clean);
    const close = starts.filter((start) =>
      wanted.every((line, offset) => clean(document.texts[start + offset] ?? '') === line),
    );
    if (close.length > 0) return new Set(close);
  }
  return undefined;
}

function requiredAnchors(document: Document, { label, anchors = [] }: Edit): number[] {
  const found = findAnchors(document, anchors);
  if (found.length > 0 || anchors.length === 0) return found;
  throw refusal(
    `${label} is to go under "${shorten(anchors.join('", "'))}", which is not in ${document.path}.`,
    'After @@, copy a line of the file that comes before the change, or write nothing.',
  );
}

function anchored(document: Document, edit: Edit, anchorLines: number[]): number[] {
  const wanted = oldSide(edit);
  const starts = document.find(wanted);
  if (anchorLines.length === 0) return starts;
  const holdsAnchor = (start: number): boolean =>
    anchorLines.some((anchor) => start < anchor && anchor < start + wanted.length);
  const spanning = starts.filter(holdsAnchor);
  if (spanning.length === 0) return under(document, anchorLines, starts);
  const near = new Set([...spanning, ...inside(document, anchorLines, starts)]);
  return [...near].sort((a, b) => a - b);
}

function atEndIfAsked(document: Document, edit: Edit, starts: number[]): number[] {
  if (!edit.atEndOfFile) return starts;
  const endOfText = document.keys.findLastIndex((key) => key !== '') + 1;
  const earliest = endOfText - oldSide(edit).length;
  document.spend(document.keys.length - earliest);
  const atEnd = starts.filter((start) => start >= earliest);
  return atEnd.length > 0 ? atEnd : starts;
}

/** An edit that is sent twice must not change a second place that looks like the first. */
function checkNotMade(
  document: Document,
  edit: Edit,
  anchorLines: number[],
  starts: number[],
): void {
  const { statedIndex, lines } = edit;
  const addsText = lines.some(({ kind, text }) => kind === 'added' && !isBlank(text));
  if (!addsText) return;
  if (
    statedIndex !== undefined &&
    !starts.includes(statedIndex) &&
    document.hasExactly(newSide(edit), statedIndex)
  ) {
    throw alreadyMade(document.path, edit.label, statedIndex);
  }
  if (anchorLines.length === 0 || inside(document, anchorLines, starts).length > 0) return;
  const [madeAt] = inside(document, anchorLines, document.find(newSide(edit)));
  if (madeAt !== undefined) throw alreadyMade(document.path, edit.label, madeAt);
}

function withoutBlankEdges(edit: Edit): Edit {
  const matters = ({ kind, text }: EditLine): boolean => kind !== 'context' || !isBlank(text);
  const first = edit.lines.findIndex(matters);
  const lines = edit.lines.slice(first, edit.lines.findLastIndex(matters) + 1);
  return {
    ...edit,
    lines,
    statedIndex: edit.statedIndex === undefined ? undefined : edit.statedIndex + first,
  };
}

/** An empty line between added lines may be one of them that lost its +. */
function withBlanksAdded(edit: Edit): Edit {
  const lines = [...edit.lines];
  let lastText = -1;
  edit.lines.forEach(({ kind, text }, index) => {
    if (kind === 'context' && text === '') return;
    if (kind === 'added' && lines[lastText]?.kind === 'added') {
      lines.fill({ kind, text: '' }, lastText + 1, index);
    }
    lastText = index;
  });
  return { ...edit, lines };
}
