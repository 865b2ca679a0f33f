import { findAnchors, under } from './anchors';
import type { Document } from './document';
import { type Edit, type FileEdit, newSide, oldSide, sameLines } from './edit';
import { severalMatches } from './explain';
import { byWhitespace, type Matches, matchesOf } from './match';
import { refusal } from './refuse';

export interface Placed {
  edit: Edit;
  start: number;
}

/**
 * Gives each edit its one place, or refuses. Between several matches only what the diff itself
 * says decides, never nearness.
 */
export function locate(document: Document, edits: Edit[], style: FileEdit['style']): Placed[] {
  if (edits.every((edit) => isWhereStated(document, edit))) {
    return edits.map((edit) => ({ edit, start: edit.statedIndex ?? 0 }));
  }
  let all = edits.map((edit) => matchesOf(document, edit));
  all = byWhitespace(document, all);
  all = byLineNumbers(all);
  all = all.map((matches) => byHeading(document, matches));
  if (style === 'hunks' && !isNumberedOutOfOrder(edits)) all = byOrder(all);
  return all.flatMap((matches) => onlyPlace(document.path, matches) ?? []);
}

/** Undefined for an edit that changes nothing, and so needs no place. */
function onlyPlace(path: string, { edit, starts }: Matches): Placed | undefined {
  const [start] = starts;
  if (start !== undefined && starts.length === 1) return { edit, start };
  if (sameLines(oldSide(edit), newSide(edit))) return undefined;
  if (start === undefined) {
    throw refusal(
      `${edit.label} has no lines of ${path} to say where it goes.`,
      'Add a few unchanged lines around the new ones.',
    );
  }
  const lineNumbers = starts.map((index) => index + 1);
  throw severalMatches(
    path,
    edit.label,
    lineNumbers,
    'Add nearby lines until only one place matches.',
  );
}

function isWhereStated(document: Document, edit: Edit): boolean {
  const { statedIndex, isMiscounted, anchors, atEndOfFile } = edit;
  if (statedIndex === undefined || isMiscounted || anchors?.length || atEndOfFile) return false;
  const wanted = oldSide(edit);
  const insertsAtTop = statedIndex === 0 && wanted.length === 0;
  if (insertsAtTop && repeatsFirstLine(document, edit)) return false;
  return document.hasExactly(wanted, statedIndex);
}

/** "@@ -0,0" inserts at the top, but models also put it above a whole new version of the file. */
function repeatsFirstLine(document: Document, edit: Edit): boolean {
  const firstLine = document.keys.slice(0, 100).find((key) => key !== '');
  return newSide(edit).some((line) => line.trim() === firstLine);
}

/** Line numbers decide only if none is seen to be wrong. */
function byLineNumbers(all: Matches[]): Matches[] {
  const isWrong = ({ edit, starts }: Matches): boolean =>
    edit.statedIndex !== undefined && !starts.includes(edit.statedIndex);
  if (all.some(isWrong)) return all;
  const isOneRight = all.some(
    ({ edit, starts }) => edit.statedIndex !== undefined && starts.length === 1,
  );
  return all.map(({ edit, starts }) => {
    // A miscounted hunk's number may be a guess, so another number must be seen to be right.
    const isTrusted = isOneRight || !edit.isMiscounted;
    if (edit.statedIndex === undefined || !isTrusted) return { edit, starts };
    return { edit, starts: [edit.statedIndex] };
  });
}

function byHeading(document: Document, { edit, starts }: Matches): Matches {
  if (starts.length < 2 || !edit.heading) return { edit, starts };
  const headed = under(document, findAnchors(document, [edit.heading]), starts);
  return { edit, starts: headed.length > 0 ? headed : starts };
}

function isNumberedOutOfOrder(edits: Edit[]): boolean {
  const stated = edits.flatMap(({ statedIndex }) => statedIndex ?? []);
  return stated.some((index, at) => index < (stated[at - 1] ?? index));
}

/** Keeps the matches that let all hunks follow one another, if any do. */
function byOrder(all: Matches[]): Matches[] {
  const floors: number[] = [];
  let floor = -1;
  for (const { starts } of all) {
    const earliest = starts.find((start) => start > floor);
    if (earliest === undefined) return all;
    floors.push(floor);
    floor = earliest;
  }
  const kept: Matches[] = [];
  let ceiling = Infinity;
  for (const { edit, starts } of all.toReversed()) {
    const above = floors.pop() ?? -1;
    const between = starts.filter((start) => above < start && start < ceiling);
    kept.push({ edit, starts: between });
    ceiling = between.at(-1) ?? -1;
  }
  return kept.reverse();
}
