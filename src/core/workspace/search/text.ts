/** As far as git looks for a NUL to call a file binary. */
export const SNIFFED_BYTES = 8000;
export const LONGEST_LINE = 300;

export function encodingOf(start: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' | 'binary' {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  if (start[0] === 0xfe && start[1] === 0xff) return 'utf-16be';
  return start.subarray(0, SNIFFED_BYTES).includes(0) ? 'binary' : 'utf-8';
}

export function shorten(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  // Copied character by character, because a slice would keep the whole file's text in memory.
  return `${[...line.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, '')].join('')}…`;
}
