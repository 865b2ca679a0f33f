/** A kind of file that holds both source and tests, or their configuration. */
export interface MixedFormat {
  matches(path: string): boolean;
  /** Whether this text has a test side at all. Absent: every such file counts as mixed. */
  holdsTests?(text: string): boolean;
  /** Each side in a form that is equal when the side is. Throws where the text cannot be parted. */
  sides(text: string): { source: string; tests: string };
  /** The source side of the first text with the test side of the second. Either may be empty. */
  join(sourceFrom: string, testsFrom: string): string;
  /** The test side is a valid file with no source side around it. */
  standsAlone?: boolean;
  /** The sides cannot be told apart, so `join` adds what the second text has and the first lacks. All of it is `source`. */
  accumulates?: boolean;
}

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** The ranges must not overlap. Insertions at one place keep their order. */
export function spliced(text: string, splices: Splice[]): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}

/** Moving a test in or out moves blank lines with it, which must not count as a change of source. */
export function withoutBlankLines(text: string): string {
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '')
    .join('\n');
}

export function endingInNewline(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
