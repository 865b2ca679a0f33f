import { shortened } from '../core/util/wording';

export type Style = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow', (text: string) => string>;

/** Goes before each line of what a model said. */
export const QUOTE_MARGIN = '  │ ';

/** Our own styling uses this for the escape character, so that real ones can be removed first. */
const OWN_ESCAPE = '\uffff';
const OWN_ESCAPE_AND_CODE = /\uffff(\[(?:[012]|3[123])m)?/g;
/** All control characters but the line feed and the tab, and the marks that reorder text. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const REPLACEMENT = '\ufffd';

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

/** Text from a model or a file cannot move the cursor, hide itself, or reorder what is shown. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, REPLACEMENT)
    .replace(OWN_ESCAPE_AND_CODE, (_, code?: string) => (code ? `\x1b${code}` : REPLACEMENT));
}

export function printLines(lines: string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${printable(lines.join('\n'))}\n`);
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function indented(text: string, by = '  '): string {
  return text.trimEnd().replace(/^/gm, by);
}

export function oneLine(text: string, limit: number): string {
  return shortened(text.trim().replace(/\s+/g, ' '), limit);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
