import { differences, FEW_DIFFERENCES } from './hunks';
import { endOf, splitLines, withoutEnd } from './lines';

/** `next` with the line ends of `old`: a line that both have keeps its own, and a new line takes that of the line it replaces or follows. */
export function withEndsOf(old: string, next: string, fallback: string): string {
  const [oldLines, newLines] = [splitLines(old), splitLines(next)];
  const ends = new Set(oldLines.map(endOf).filter(Boolean));
  if (ends.size <= 1) return next.replace(/\r?\n/g, [...ends][0] ?? fallback);
  const changes = differences(oldLines.map(withoutEnd), newLines.map(withoutEnd), FEW_DIFFERENCES);
  let [passed, shift] = [0, 0];
  return newLines
    .map((line, index) => {
      let change = changes[passed];
      for (; change && change.newTo <= index; change = changes[++passed])
        shift = change.oldTo - change.newTo;
      const source =
        change && change.newFrom <= index
          ? Math.min(change.oldFrom + index - change.newFrom, change.oldTo - 1)
          : index + shift;
      return endOf(line) ? withoutEnd(line) + endNear(oldLines, source) : line;
    })
    .join('');
}

/** The end of that line, or of its neighbour if it has none. */
export function endNear(lines: string[], index: number): string {
  return endOf(lines[Math.max(0, index)]) || endOf(lines[index - 1]) || '\n';
}
