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

/** Gives each edit its one place, or refuses. Between several matches only what the diff itself says decides, never nearness. */
export function locate(document: Document, edits: Edit[], style: FileEdit['style']): Placed[] {
  if (edits.every((edit) => isWhereStated(document, edit)))
    return edits.map((edit) => ({ edit, start: edit.statedIndex ?? 0 }));
  const found = edits.map((edit) => matchesOf(document, edit));
  let all = byLineNumbers(byWhitespace(document, found)).map((matches) =>
    byHeading(document, matches),
  );
  if (style === 'hunks' && !isNumberedOutOfOrder(edits)) all = byOrder(all);
  return all.flatMap(({ edit, starts }) => {
    const [start] = starts;
    if (start !== undefined && starts.length === 1) return [{ edit, start }];
    if (sameLines(oldSide(edit), newSide(edit))) return [];
    if (start === undefined) {
      throw refusal(
        `${edit.label} has no lines of ${document.path} to say where it goes.`,
        'Add a few unchanged lines around the new ones.',
      );
    }
    throw severalMatches(
      document.path,
      edit.label,
      starts.map((index) => index + 1),
      'Add nearby lines until only one place matches.',
    );
  });
}

function isWhereStated(document: Document, edit: Edit): boolean {
  const { statedIndex, anchors, atEndOfFile } = edit;
  if (statedIndex === undefined || edit.isMiscounted || anchors?.length || atEndOfFile)
    return false;
  const wanted = oldSide(edit);
  return (
    document.hasExactly(wanted, statedIndex) &&
    !(statedIndex === 0 && wanted.length === 0 && repeatsFirstLine(document, edit))
  );
}

/** "@@ -0,0" inserts at the top, but models also put it above a whole new version of the file. */
function repeatsFirstLine(document: Document, edit: Edit): boolean {
  const firstLine = document.keys.slice(0, 100).find((key) => key !== '');
  return newSide(edit).some((line) => line.trim() === firstLine);
}

/** Line numbers decide only if none is seen to be wrong. A miscounted hunk also needs one seen to be right. */
function byLineNumbers(all: Matches[]): Matches[] {
  const isWrong = ({ edit, starts }: Matches): boolean =>
    edit.statedIndex !== undefined && !starts.includes(edit.statedIndex);
  if (all.some(isWrong)) return all;
  const isOneRight = all.some(
    ({ edit, starts }) => edit.statedIndex !== undefined && starts.length === 1,
  );
  return all.map(({ edit, starts }) => ({
    edit,
    starts:
      edit.statedIndex !== undefined && (isOneRight || !edit.isMiscounted)
        ? [edit.statedIndex]
        : starts,
  }));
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
  let floor = -1;
  const earliest = all.map(
    ({ starts }) => (floor = starts.find((start) => start > floor) ?? Infinity),
  );
  if (floor === Infinity) return all;
  let ceiling = Infinity;
  const latest = all
    .toReversed()
    .map(({ starts }) => (ceiling = starts.findLast((start) => start < ceiling) ?? -1))
    .reverse();
  return all.map(({ edit, starts }, index) => ({
    edit,
    starts: starts.filter(
      (start) => start >= (earliest[index] ?? 0) && start <= (latest[index] ?? Infinity),
    ),
  }));
}
