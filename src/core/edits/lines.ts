/** Each line keeps its line end. A CR with no LF after it is data. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline + 1;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function endOf(line: string | undefined): string {
  if (!line?.endsWith('\n')) return '';
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnd(line: string): string {
  return line.slice(0, line.length - endOf(line).length);
}

export function bareLines(text: string): string[] {
  return splitLines(text).map(withoutEnd);
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

export function withoutBom(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

export function isBlank(line: string): boolean {
  return line.trim() === '';
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}
