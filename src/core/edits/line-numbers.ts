// The numbers that `read_file` puts before lines, and how they are kept out of files.
import { bareLines } from './lines';
import { refusal, shorten } from './refuse';

/** Unlike a tab, a colon or a bar, it hardly ever follows a number in a real file. */
const MARK = '→';
const NUMBERED = new RegExp(`^[ \\t]*(\\d+)${MARK}`, 'm');

export const LEAVE_NUMBERS_OUT = `The number and the ${MARK} before each line are no part of the file. Send the edit again without them.`;

export function numberedLine(number: number, line: string): string {
  return `${number}${MARK}${line}`;
}

export function hasLineNumber(text: string): boolean {
  return NUMBERED.test(text);
}

/** A number is taken for pasted if it is its line's own, or counts on from the line before. */
export function checkNoLineNumbers(path: string, before: string, after: string): void {
  if (!hasLineNumber(after) || hasLineNumber(before)) return;
  const lines = bareLines(after);
  const numbers = lines.map((line) => Number(NUMBERED.exec(line)?.[1]));
  const pasted = numbers.findIndex(
    (number, index) => number === index + 1 || number + 1 === numbers[index + 1],
  );
  if (pasted < 0) return;
  throw refusal(
    `The new text for ${path} has line numbers: ${shorten(lines[pasted] ?? '')}`,
    LEAVE_NUMBERS_OUT,
  );
}
