import type { Document } from './document';
import { newSide, oldSide, sameLines } from './edit';
import { type IndentPair, reindenter } from './indentation';
import { endNear } from './line-ends';
import { endOf, indentOf, isBlank, withoutEnd } from './lines';
import type { Placed } from './locate';
import { refusal } from './refuse';

/** How far from a change a matched line may be, to set its indentation. */
const NEIGHBOUR_REACH = 20;

/** Lines [from, to) of the file become `added`. */
interface Splice {
  label: string;
  from: number;
  to: number;
  added: string[];
}

/** The document's text with the edits made. Context lines keep the file's own bytes. */
export function spliced(document: Document, placed: Placed[]): string {
  const splices = placed
    .flatMap((one) => splicesOf(document, one))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  const lines = splicedLines(document, splices);
  const usualEnd = endNear(document.lines, document.lines.length - 1);
  const text = lines.map((line) => (endOf(line) ? line : line + usualEnd)).join('');
  if (endsWithNewline(document, placed)) return text;
  // A last line that was not touched may end in a CR that is data, so take off only what was added.
  const wasEndAdded = endOf(lines.at(-1)) === '';
  return wasEndAdded ? text.slice(0, -usualEnd.length) : withoutEnd(text);
}

/** An added line ends like the line that it replaces or follows. */
function splicedLines({ path, lines }: Document, splices: Splice[]): string[] {
  const parts: string[][] = [];
  let previous: Splice | undefined;
  for (const splice of splices) {
    if (previous) checkApart(path, previous, splice);
    const { from, to, added } = splice;
    parts.push(lines.slice(previous?.to ?? 0, from));
    parts.push(added.map((line, offset) => line + endNear(lines, Math.min(from + offset, to - 1))));
    previous = splice;
  }
  parts.push(lines.slice(previous?.to ?? 0));
  return parts.flat();
}

function endsWithNewline({ lines }: Document, placed: Placed[]): boolean {
  const stated = placed.find(
    ({ edit, start }) =>
      edit.finalNewline !== undefined && start + oldSide(edit).length === lines.length,
  );
  const endedBefore = lines.length === 0 || endOf(lines.at(-1)) !== '';
  return stated?.edit.finalNewline ?? endedBefore;
}

function checkApart(path: string, first: Splice, second: Splice): void {
  const isRepeat =
    first.from === second.from && first.to === second.to && sameLines(first.added, second.added);
  if (first.to <= second.from && !isRepeat) return;
  throw refusal(
    `${first.label} and ${second.label} both change line ${second.from + 1} of ${path}.`,
    'Join them into one edit.',
  );
}

function splicesOf(document: Document, { edit, start }: Placed): Splice[] {
  const before = oldSide(edit);
  const after = newSide(edit);
  // A change of whitespace alone still matches once it is made, and must not be made twice.
  if (before.length === after.length && document.hasExactly(after, start)) return [];
  const pairs = before.map((line, offset) =>
    isBlank(line)
      ? undefined
      : { written: indentOf(line), actual: indentOf(document.texts[start + offset] ?? '') },
  );
  const reindent = reindenter(
    pairs.filter((pair) => pair !== undefined),
    edit.lines.map(({ text }) => text),
    document.texts,
    start,
  );
  return changedRuns({ edit, start })
    .filter(({ from, to, added }) => !sameLines(added, before.slice(from - start, to - start)))
    .map((splice) => {
      const neighbours = neighboursOf(pairs, splice.from - start, splice.to - start);
      return { ...splice, added: splice.added.map((line) => reindent(line, neighbours)) };
    });
}

function changedRuns({ edit, start }: Placed): Splice[] {
  const runs: Splice[] = [];
  let index = start;
  for (const { kind, text } of edit.lines) {
    if (kind === 'context') {
      index++;
      continue;
    }
    let run = runs.at(-1);
    if (run?.to !== index) {
      run = { label: edit.label, from: index, to: index, added: [] };
      runs.push(run);
    }
    if (kind === 'removed') index++;
    else run.added.push(text);
    run.to = index;
  }
  return runs;
}

/** The lines that a run replaces, or else the nearest matched line on each side of it. */
function neighboursOf(pairs: (IndentPair | undefined)[], from: number, to: number): IndentPair[] {
  const known = (first: number, last: number): IndentPair[] =>
    pairs.slice(Math.max(0, first), last).filter((pair) => pair !== undefined);
  const replaced = known(from, Math.min(to, from + NEIGHBOUR_REACH));
  if (replaced.length > 0) return replaced;
  const above = known(from - NEIGHBOUR_REACH, from).at(-1);
  const below = known(to, to + NEIGHBOUR_REACH).at(0);
  return [above, below].filter((pair) => pair !== undefined);
}
