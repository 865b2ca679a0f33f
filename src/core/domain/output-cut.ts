/** The line that stands for the middle of an output that was too long. */
export function cutLine(bytes: number): string {
  return `[... ${bytes} bytes of output cut ...]`;
}

export function isCutLine(line: string): boolean {
  return /^\[\.\.\. \d+ bytes of output cut \.\.\.\]$/.test(line);
}

/** Opens the text after a cut that fell inside a line. */
export const MID_LINE = '…';
