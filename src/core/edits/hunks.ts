import { diffArrays } from 'diff';
import type { Hunk } from '../domain/files';
import { splitLines } from './lines';

/** Bounds lines × differences, which is what a shortest diff costs. */
const DIFF_WORK = 20_000_000;
const MOST_DIFFERENCES = 600;
/** For a caller that only aligns lines, and may do so many times over. */
export const FEW_DIFFERENCES = 30;

/** Lines [oldFrom, oldTo) became lines [newFrom, newTo), counting from 0. */
export interface Difference {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

type Pair = [oldIndex: number, newIndex: number];

export function hunksBetween(oldText: string, newText: string): Hunk[] {
  const before = splitLines(oldText);
  const after = splitLines(newText);
  return differences(before, after).map(({ oldFrom, oldTo, newFrom, newTo }) => ({
    oldStart: oldFrom + 1,
    oldLines: before.slice(oldFrom, oldTo),
    newStart: newFrom + 1,
    newLines: after.slice(newFrom, newTo),
  }));
}

/** Takes back any subset of the hunks that `hunksBetween` gave for `newText`. */
export function revertHunks(newText: string, hunks: Hunk[]): string {
  const inOrder = hunks.toSorted((a, b) => a.newStart - b.newStart);
  const reversed = inOrder.map((hunk) => ({
    oldStart: hunk.newStart,
    oldLines: hunk.newLines,
    newLines: hunk.oldLines,
  }));
  return applyHunks(newText, reversed);
}

/** The hunks are in order and do not overlap. */
function applyHunks(oldText: string, hunks: Omit<Hunk, 'newStart'>[]): string {
  const lines = splitLines(oldText);
  let next = 0;
  const parts = hunks.map(({ oldStart, oldLines, newLines }) => {
    const kept = lines.slice(next, oldStart - 1);
    next = oldStart - 1 + oldLines.length;
    return kept.join('') + newLines.join('');
  });
  return parts.join('') + lines.slice(next).join('');
}

/**
 * The shortest diff where that is cheap. Otherwise a coarser one, split at the lines that occur
 * once on each side.
 */
export function differences(
  before: string[],
  after: string[],
  most = MOST_DIFFERENCES,
): Difference[] {
  const whole = narrowed(before, after, {
    oldFrom: 0,
    oldTo: before.length,
    newFrom: 0,
    newTo: after.length,
  });
  const size = whole.oldTo - whole.oldFrom + whole.newTo - whole.newFrom;
  const limit = Math.min(most, Math.ceil(DIFF_WORK / size));
  const shortest = shortestDiff(before, after, whole, limit);
  if (shortest) return shortest;

  const fixedLines = longestRisingRun(uniquePairs(before, after, whole));
  return gapsBetween(fixedLines, whole)
    .map((gap) => narrowed(before, after, gap))
    .flatMap((gap) => shortestDiff(before, after, gap, limit) ?? [gap]);
}

/** Without the equal lines at its start and its end. */
function narrowed(before: string[], after: string[], range: Difference): Difference {
  let { oldFrom, oldTo, newFrom, newTo } = range;
  while (oldFrom < oldTo && newFrom < newTo && before[oldFrom] === after[newFrom]) {
    oldFrom++;
    newFrom++;
  }
  while (oldFrom < oldTo && newFrom < newTo && before[oldTo - 1] === after[newTo - 1]) {
    oldTo--;
    newTo--;
  }
  return { oldFrom, oldTo, newFrom, newTo };
}

/** Undefined if more than `maxEditLength` lines differ. */
function shortestDiff(
  before: string[],
  after: string[],
  range: Difference,
  maxEditLength: number,
): Difference[] | undefined {
  const oldLines = before.slice(range.oldFrom, range.oldTo);
  const newLines = after.slice(range.newFrom, range.newTo);
  if (oldLines.length + newLines.length === 0) return [];
  // One side is empty, or one line replaces another.
  if (oldLines.length * newLines.length <= 1) return [range];
  const parts = diffArrays(oldLines, newLines, { maxEditLength });
  if (!parts) return undefined;

  const found: Difference[] = [];
  let { oldFrom, newFrom } = range;
  for (const { added, removed, count } of parts) {
    const oldTo = added ? oldFrom : oldFrom + count;
    const newTo = removed ? newFrom : newFrom + count;
    if (added || removed) addOrExtend(found, { oldFrom, oldTo, newFrom, newTo });
    oldFrom = oldTo;
    newFrom = newTo;
  }
  return found;
}

/** A removal and the addition after it are one difference. */
function addOrExtend(found: Difference[], next: Difference): void {
  const last = found.at(-1);
  if (last?.oldTo === next.oldFrom) {
    last.oldTo = next.oldTo;
    last.newTo = next.newTo;
  } else {
    found.push(next);
  }
}

function uniquePairs(before: string[], after: string[], range: Difference): Pair[] {
  const inAfter = soleIndexes(after, range.newFrom, range.newTo);
  const pairs: Pair[] = [];
  for (const [line, oldIndex] of soleIndexes(before, range.oldFrom, range.oldTo)) {
    const newIndex = inAfter.get(line) ?? -1;
    if (oldIndex >= 0 && newIndex >= 0) pairs.push([oldIndex, newIndex]);
  }
  return pairs;
}

/** Where each line is, or -1 if it occurs more than once. */
function soleIndexes(lines: string[], from: number, to: number): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [offset, line] of lines.slice(from, to).entries()) {
    indexes.set(line, indexes.has(line) ? -1 : from + offset);
  }
  return indexes;
}

/** Patience sorting: the most pairs that are in the same order on both sides. */
function longestRisingRun(pairs: Pair[]): Pair[] {
  interface Link {
    pair: Pair;
    previous?: Link;
  }
  const tails: Link[] = [];
  for (const pair of pairs) {
    let low = 0;
    let high = tails.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair, previous: tails[low - 1] };
  }
  const run: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

function gapsBetween(pairs: Pair[], range: Difference): Difference[] {
  const gaps: Difference[] = [];
  let { oldFrom, newFrom } = range;
  const end: Pair = [range.oldTo, range.newTo];
  for (const [oldTo, newTo] of [...pairs, end]) {
    if (oldTo > oldFrom || newTo > newFrom) gaps.push({ oldFrom, oldTo, newFrom, newTo });
    oldFrom = oldTo + 1;
    newFrom = newTo + 1;
  }
  return gaps;
}
