export type Style = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow', (text: string) => string>;

/** Stands for the escape character in our own styling, so that any real one in a text can be removed first. */
const OURS = '\uffff';

export function isFancy(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

function styleFor(stream: NodeJS.WriteStream): Style {
  const paint =
    (code: number) =>
    (text: string): string =>
      isFancy(stream) ? `${OURS}[${code}m${text}${OURS}[0m` : text;
  return { bold: paint(1), dim: paint(2), red: paint(31), green: paint(32), yellow: paint(33) };
}

export const stdoutStyle = styleFor(process.stdout);
export const stderrStyle = styleFor(process.stderr);

/** Text from a model or a file cannot move the cursor, hide itself, or reorder what is shown. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/\uffff(\[(?:[012]|3[123])m)?/g, (_, code?: string) =>
      code ? `\x1b${code}` : '\ufffd',
    );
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
