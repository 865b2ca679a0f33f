import { indentOf, isBlank } from './lines';

const TAB_WIDTH = 4;
const SAMPLED_AROUND = 50;

/** One matched line's indentation, as the edit wrote it and as the file has it. */
export interface IndentPair {
  written: string;
  actual: string;
}

/** Gives an added line the file's indentation, going by the matched lines next to it, the most telling first. */
export type Reindent = (line: string, neighbours: IndentPair[]) => string;

export function reindenter(
  pairs: IndentPair[],
  editLines: string[],
  fileLines: string[],
  start: number,
): Reindent {
  if (pairs.every(({ written, actual }) => written === actual)) return (line) => line;
  const nearby = indentsOf(
    fileLines.slice(Math.max(0, start - SAMPLED_AROUND), start + SAMPLED_AROUND),
  );
  const matched = pairs.map(({ actual }) => actual).filter(Boolean);
  const usesTabs = hasTabs(matched.length > 0 ? matched : nearby);
  const scale = scaleBetween(
    pairs,
    indentsOf(editLines),
    usesTabs ? ['\t'] : nearby.filter((indent) => !indent.includes('\t')),
  );
  return (line, neighbours) => {
    if (isBlank(line)) return line;
    const indent = indentOf(line);
    const reference = neighbours.find(({ written }) => written === indent) ?? neighbours[0];
    if (!reference) return line;
    const text = line.slice(indent.length);
    if (reference.written === indent) return reference.actual + text;
    if (lostItsMark(reference, indent)) return line;
    const width = Math.max(
      0,
      widthOf(reference.actual) +
        Math.round((widthOf(indent) - widthOf(reference.written)) * scale),
    );
    return (
      (usesTabs
        ? '\t'.repeat(Math.floor(width / TAB_WIDTH)) + ' '.repeat(width % TAB_WIDTH)
        : ' '.repeat(width)) + text
    );
  };
}

/** A context line written without its leading space reads as one column short, while the added lines are right. */
function lostItsMark({ written, actual }: IndentPair, addedIndent: string): boolean {
  return actual === `${written} ` && actual.length % 2 === 0 && addedIndent.length % 2 === 0;
}

/** How many of the file's columns one column of the edit stands for. */
function scaleBetween(pairs: IndentPair[], written: string[], actual: string[]): number {
  const ratio = stepOf(actual) / stepOf(written);
  const isProportional = pairs.every(
    (pair) => widthOf(pair.written) * ratio === widthOf(pair.actual),
  );
  return isProportional || hasTabs(written) !== hasTabs(actual) ? ratio : 1;
}

/** The commonest step between one line's indentation and the next. A step of one is alignment, as in a block comment. */
function stepOf(indents: string[]): number {
  if (hasTabs(indents)) return TAB_WIDTH;
  const counts = new Map<number, number>();
  indents.forEach((indent, index) => {
    const step = Math.abs(indent.length - (indents[index - 1] ?? indent).length);
    if (step > 1) counts.set(step, (counts.get(step) ?? 0) + 1);
  });
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? TAB_WIDTH;
}

function indentsOf(lines: string[]): string[] {
  return lines.filter((line) => !isBlank(line)).map(indentOf);
}

function hasTabs(indents: string[]): boolean {
  return indents.some((indent) => indent.startsWith('\t'));
}

function widthOf(indent: string): number {
  return indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}
