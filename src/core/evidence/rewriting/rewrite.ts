// The text of a file with marks in it, or with functions emptied.
import {
  type Outline,
  type Part,
  type Spot,
  spotOfPart,
  withInsertions,
} from '../../syntax/statements';

interface Source {
  outline: Outline;
  text: string;
}

/** `spots` are by the numbers of their marks. */
export function withMarks(
  { outline, text }: Source,
  spots: ReadonlyMap<number, Spot>,
  where: { log: string; file: number },
): string {
  const { dialect, path } = outline;
  const log = { ...where, path, markCount: Math.max(...spots.keys()) + 1 };
  const outerFirst = [...spots].sort(([, a], [, b]) => a.node.start - b.node.start);
  const marks = outerFirst.flatMap(([mark, spot]) => dialect.mark(spot, mark, log));
  return withInsertions(text, [...dialect.markSupport(outline.file.node, log), ...marks]);
}

export function withEmptied({ outline, text }: Source, functions: Part[]): string {
  const { dialect, path } = outline;
  const insertions = functions.flatMap(({ node }) => {
    const emptying = dialect.empty(node, path);
    return typeof emptying === 'string' ? [] : emptying;
  });
  if (insertions.length === 0) return text;
  return withInsertions(text, [...dialect.emptySupport(outline.file.node, path), ...insertions]);
}

/** That of the outermost statement that starts on the line, or else of the innermost over it. */
export function spotAtLine(outline: Outline, line: number, start?: number): Spot | undefined {
  const { parts } = outline;
  const part =
    parts.find(({ node }) => node.start === start) ??
    parts.find(({ node }) => node.startLine === line) ??
    parts.findLast(({ node }) => node.startLine < line && line <= node.endLine);
  return part && spotOfPart(outline, part);
}
