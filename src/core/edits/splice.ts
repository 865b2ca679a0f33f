import type { Document } from './document';
import { newSide, oldSide, sameLines } from './edit';
import { type IndentPair, reindenter } from './indentation';
import { endNear } from './line-ends';
import { endOf, indentOf, isBlank, withoutEnd } from './lines';
import type { Placed } from './locate';
import { refusal } from './refuse';

/** Lines [from, to) of the file become `added`. */
interface Splice {
  label: string;
  from: number;
  to: number;
  added: string[];
}

/** The document's text with the edits made. Context lines keep the file's own bytes. */
export function spliced(document: Document, placed: Placed[]): string {
  const { lines } = document;
  const splices = placed
    .flatMap((one) => splicesOf(document, one))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  const parts = splices.map((splice, index) => {
    const previous = splices[index - 1];
    if (previous) checkApart(document.path, previous, splice);
    const { from, to, added } = splice;
    return [
      ...lines.slice(previous?.to ?? 0, from),
      ...added.map((line, offset) => line + endNear(lines, Math.min(from + offset, to - 1))),
    ];
  });
  const result = [...parts.flat(), ...lines.slice(splices.at(-1)?.to ?? 0)];
  const text = result
    .map((line) => (endOf(line) ? line : line + endNear(lines, lines.length - 1)))
    .join('');
  if (endsWithNewline(document, placed)) return text;
  // A last line that was not touched may end in a CR that is data.
  const last = result.at(-1) ?? '';
  return endOf(last)
    ? withoutEnd(text)
    : text.slice(0, text.length - endNear(lines, lines.length - 1).length);
}

function endsWithNewline({ lines }: Document, placed: Placed[]): boolean {
  const stated = placed.find(
    ({ edit, start }) =>
      edit.finalNewline !== undefined && start + oldSide(edit).length === lines.length,
  );
  return stated?.edit.finalNewline ?? (lines.length === 0 || endOf(lines.at(-1)) !== '');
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
  const [before, after] = [oldSide(edit), newSide(edit)];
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
    if (run?.to !== index)
      runs.push((run = { label: edit.label, from: index, to: index, added: [] }));
    if (kind === 'removed') run.to = ++index;
    else run.added.push(text);
  }
  return runs;
}

/** The lines that a run replaces, or else the nearest matched line on each side of it. */
function neighboursOf(pairs: (IndentPair | undefined)[], from: number, to: number): IndentPair[] {
  const reach = 20;
  const known = (first: number, last: number): IndentPair[] =>
    pairs.slice(Math.max(0, first), last).filter((pair) => pair !== undefined);
  const replaced = known(from, Math.min(to, from + reach));
  return replaced.length > 0
    ? replaced
    : [...known(from - reach, from).slice(-1), ...known(to, to + reach).slice(0, 1)];
}
