import { indentOf, isBlank } from './lines';

const TAB_WIDTH = 4;
const SAMPLED_AROUND = 50;

/** One matched line's indentation, as the edit wrote it and as the file has it. */
export interface IndentPair {
  written: string;
  actual: string;
}

/** Gives an added line the file's indentation, going by the matched lines next to it. */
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
  const fileIndents = usesTabs ? ['\t'] : nearby.filter((indent) => !indent.includes('\t'));
  const scale = scaleBetween(pairs, indentsOf(editLines), fileIndents);
  return (line, neighbours) => {
    if (isBlank(line)) return line;
    const indent = indentOf(line);
    const reference = neighbours.find(({ written }) => written === indent) ?? neighbours[0];
    if (!reference) return line;
    const text = line.slice(indent.length);
    if (reference.written === indent) return reference.actual + text;
    if (lostItsMark(reference, indent)) return line;
    const deeper = Math.round((widthOf(indent) - widthOf(reference.written)) * scale);
    const width = Math.max(0, widthOf(reference.actual) + deeper);
    return indentOfWidth(width, usesTabs) + text;
  };
}

function indentOfWidth(width: number, usesTabs: boolean): string {
  if (!usesTabs) return ' '.repeat(width);
  return '\t'.repeat(Math.floor(width / TAB_WIDTH)) + ' '.repeat(width % TAB_WIDTH);
}

/** A context line that lost its leading space is one column short, while added lines are right. */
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

/** The commonest step from one line's indentation to the next. The smallest wins a tie. */
function stepOf(indents: string[]): number {
  if (hasTabs(indents)) return TAB_WIDTH;
  const counts = new Map<number, number>();
  indents.forEach((indent, index) => {
    const step = Math.abs(indent.length - (indents[index - 1] ?? indent).length);
    // A step of one is alignment, as in a block comment.
    if (step > 1) counts.set(step, (counts.get(step) ?? 0) + 1);
  });
  const ranked = Array.from(counts, ([step, count]) => ({ step, count }));
  ranked.sort((a, b) => b.count - a.count || a.step - b.step);
  return ranked[0]?.step ?? TAB_WIDTH;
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
