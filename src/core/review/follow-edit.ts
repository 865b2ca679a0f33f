// Follows hunks through a change that is not the run's: typing, a checkout, an undo.
import { type Difference, differences } from '../edits/hunks';
import type { Document } from './document';
import { holdsAt, holdsExactly, type Range, type Trace, type TracedHunk } from './trace';

/** A way to read the new text so far, with its last hunk first. */
interface Reading {
  hunk?: TracedHunk;
  earlier?: Reading;
}

/** What an edit did around one hunk. */
interface Surroundings {
  /** In the new text: the hunk's place, and all edits that touch it. */
  window: Range;
  /** Where the hunk's first line would be, if the edits left it alone. */
  movedFrom: number;
  touching: Difference[];
  inside: Difference[];
}

/** A brace or a blank line can be anybody's. */
const WORD = /\w/;

export function followEdit(trace: Trace, document: Document): Trace {
  const hunks = bySwitching(trace, document) ?? byDiff(trace, document);
  return { document, hunks };
}

/**
 * Succeeds if whole hunks went or came back, and nothing else changed. A diff could misplace those
 * among lines that repeat.
 */
function bySwitching(trace: Trace, document: Document): TracedHunk[] | undefined {
  // By the number of lines of the new text that each has explained.
  let readings = new Map<number, Reading>([[0, {}]]);
  let next = 0;
  for (const hunk of trace.hunks) {
    const between = trace.document.slice(next, hunk.from);
    const forms = [
      { status: hunk.status, lines: trace.document.slice(hunk.from, hunk.to) },
      { status: 'gone', lines: hunk.oldLines },
      { status: 'intact', lines: hunk.newLines },
    ] as const;
    const longer = new Map<number, Reading>();
    for (const [end, earlier] of readings) {
      if (!holdsAt(document, end, between)) continue;
      const from = end + between.length;
      for (const { status, lines } of forms) {
        const to = from + lines.length;
        if (longer.has(to) || !holdsAt(document, from, lines)) continue;
        longer.set(to, { hunk: { ...hunk, from, to, status }, earlier });
      }
    }
    readings = longer;
    next = hunk.to;
  }

  const rest = trace.document.slice(next);
  const restStart = document.length - rest.length;
  const whole = readings.get(restStart);
  if (!whole || !holdsAt(document, restStart, rest)) return undefined;
  const hunks: TracedHunk[] = [];
  for (let reading: Reading | undefined = whole; reading?.hunk; reading = reading.earlier) {
    hunks.push(reading.hunk);
  }
  return hunks.reverse();
}

function byDiff(trace: Trace, document: Document): TracedHunk[] {
  const edits = differences([...trace.document], [...document]);
  let taken = 0;
  return trace.hunks.map((hunk) => {
    const placed = place(hunk, surroundingsOf(hunk, edits, taken), document);
    const range = notBefore(placed, taken);
    taken = range.to;
    const isDamaged = placed.status === 'intact' && !holdsExactly(document, range, hunk.newLines);
    return { ...placed, ...range, status: isDamaged ? 'edited' : placed.status };
  });
}

function surroundingsOf({ from, to }: Range, edits: Difference[], taken: number): Surroundings {
  const touching = edits.filter(({ oldFrom, oldTo }) => oldFrom <= to && oldTo >= from);
  const inside = touching.filter(({ oldFrom, oldTo }) => oldFrom < to && oldTo > from);
  const shiftBefore = shiftAfter(edits.findLast(({ oldTo }) => oldTo < from));
  const last = touching.at(-1);
  const window = {
    from: Math.min(from, touching[0]?.oldFrom ?? from) + shiftBefore,
    to: last ? Math.max(to, last.oldTo) + shiftAfter(last) : to + shiftBefore,
  };
  const movedFrom = from + shiftAfter(edits.findLast(({ oldTo }) => oldTo <= from));
  return { window: notBefore(window, taken), movedFrom, touching, inside };
}

function place(hunk: TracedHunk, around: Surroundings, document: Document): TracedHunk {
  const { window, movedFrom, touching, inside } = around;
  const length = hunk.to - hunk.from;
  const moved = { ...hunk, from: movedFrom, to: movedFrom + length };
  const isUntouched = inside.length === 0;
  if (touching.length === 0) return moved;
  if (isUntouched && length > 0 && hunk.status !== 'edited') return moved;

  const asNew = find(document, window, hunk.newLines);
  const isRecognisable = hunk.newLines.some((line) => WORD.test(line));
  if (asNew && (isRecognisable || holdsExactly(document, window, hunk.newLines))) {
    return { ...hunk, ...asNew, status: 'intact' };
  }
  const survivors = length - linesReplaced(inside, hunk);
  const asOld = find(document, window, hunk.oldLines);
  if (asOld && (survivors === 0 || holdsExactly(document, window, hunk.oldLines))) {
    return { ...hunk, ...asOld, status: 'gone' };
  }
  if (isUntouched) return moved;

  const isLineForLine = touching.every((edit) => shiftAfter(edit) === movedFrom - hunk.from);
  if (isLineForLine && length === 0) return moved;
  const neighbours = linesReplaced(touching) - linesReplaced(inside, hunk);
  const wasDeleted = survivors === 0 && window.to - window.from <= neighbours;
  if (wasDeleted && hunk.oldLines.length === 0) {
    return { ...hunk, from: window.from, to: window.from, status: 'gone' };
  }
  const { from, to } = isLineForLine ? moved : window;
  return { ...hunk, from, to, status: hunk.status === 'gone' ? 'gone' : 'edited' };
}

/** How far the lines after that edit have moved. */
export function shiftAfter(edit: Difference | undefined): number {
  return edit ? edit.newTo - edit.oldTo : 0;
}

function linesReplaced(edits: Difference[], within: Range = { from: 0, to: Infinity }): number {
  let count = 0;
  for (const { oldFrom, oldTo } of edits) {
    count += Math.min(oldTo, within.to) - Math.max(oldFrom, within.from);
  }
  return count;
}

function find(document: Document, window: Range, lines: Document): Range | undefined {
  if (lines.length === 0) return undefined;
  for (let from = window.from; from + lines.length <= window.to; from++) {
    if (holdsAt(document, from, lines)) return { from, to: from + lines.length };
  }
  return undefined;
}

function notBefore({ from, to }: Range, start: number): Range {
  return { from: Math.max(from, start), to: Math.max(to, start) };
}
