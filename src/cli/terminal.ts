import { randomUUID } from 'node:crypto';
import { printableName, printableText, shortened } from '../core/util/wording';

export type Style = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow', (text: string) => string>;

/** Goes before each line of what a model said, and before the rest of a line that has breaks. */
export const QUOTE_MARGIN = '  │ ';

/** Stands for the escape character in our own styling. It is random, so no other text holds it. */
const OWN_ESCAPE = randomUUID();

export function isFancy(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

function styleFor(stream: NodeJS.WriteStream): Style {
  const paint = (code: number): ((text: string) => string) => {
    if (!isFancy(stream)) return (text) => text;
    return (text) => `${OWN_ESCAPE}[${code}m${text}${OWN_ESCAPE}[0m`;
  };
  return { bold: paint(1), dim: paint(2), red: paint(31), green: paint(32), yellow: paint(33) };
}

export const stdoutStyle = styleFor(process.stdout);
export const stderrStyle = styleFor(process.stderr);

/**
 * Text from a model or a file cannot move the cursor, hide itself, reorder what is shown, or start a
 * line that passes for one of ours.
 */
export function printable(line: string): string {
  return printableText(line).replaceAll('\n', `\n${QUOTE_MARGIN}`).replaceAll(OWN_ESCAPE, '\x1b');
}

export function printLines(lines: string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.map(printable).join('\n')}\n`);
}

/** The further escapes change no value, and keep the line harmless on a terminal. */
export function printJson(value: object): void {
  process.stdout.write(`${printableName(JSON.stringify(value))}\n`);
}

/** For a text whose line breaks are meant. */
export function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/);
}

export function indented(text: string, by = '  '): string[] {
  return linesOf(text).map((line) => by + line);
}

export function oneLine(text: string, limit: number): string {
  return shortened(text.trim().replace(/\s+/g, ' '), limit);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
