import { differences, FEW_DIFFERENCES } from './hunks';
import { endOf, splitLines, withoutEnd } from './lines';

/**
 * `next` with the line ends of `old`. A line that both have keeps its own, and a new line takes
 * that of the line which it replaces or follows.
 */
export function withEndsOf(old: string, next: string, fallback: string): string {
  const oldLines = splitLines(old);
  const [firstEnd = fallback, otherEnd] = new Set(oldLines.map(endOf).filter((end) => end !== ''));
  if (otherEnd === undefined) return next.replace(/\r?\n/g, firstEnd);

  const newLines = splitLines(next);
  const ended = oldIndexes(oldLines, newLines).map((oldIndex, index) => {
    const line = newLines[index] ?? '';
    return endOf(line) ? withoutEnd(line) + endNear(oldLines, oldIndex) : line;
  });
  return ended.join('');
}

/** For each new line, the old line that it is, replaces or follows. */
function oldIndexes(oldLines: string[], newLines: string[]): number[] {
  const changes = differences(oldLines.map(withoutEnd), newLines.map(withoutEnd), FEW_DIFFERENCES);
  const indexes: number[] = [];
  let shift = 0;
  for (const { oldFrom, oldTo, newFrom, newTo } of changes) {
    while (indexes.length < newFrom) indexes.push(indexes.length + shift);
    for (let offset = 0; offset < newTo - newFrom; offset++) {
      indexes.push(Math.min(oldFrom + offset, oldTo - 1));
    }
    shift = oldTo - newTo;
  }
  while (indexes.length < newLines.length) indexes.push(indexes.length + shift);
  return indexes;
}

/** The end of that line, or of its neighbour if it has none. */
export function endNear(lines: string[], index: number): string {
  return endOf(lines[Math.max(0, index)]) || endOf(lines[index - 1]) || '\n';
}
