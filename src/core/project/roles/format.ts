import { parseSource, type SyntaxNode, tokensOf } from '../../syntax';

/** Each side in a form that is equal when the side is. */
export interface Sides {
  source: string;
  tests: string;
}

/** A kind of file that holds both source and tests, or their configuration. */
export interface MixedFormat {
  matches(path: string): boolean;
  /** For code: a text without a match has no test side. Absent: every such file counts as mixed. */
  testHint?: RegExp;
  /** Throws where the text cannot be parted. */
  sides(text: string, path: string): Sides | Promise<Sides>;
  /** The source side of the first text with the test side of the second. Either may be empty. */
  join(sourceFrom: string, testsFrom: string, path: string): string | Promise<string>;
  /** The test side is a valid file with no source side around it. */
  standsAlone?: boolean;
  /**
   * The sides cannot be told apart, so `join` adds what the second text has and the first lacks.
   * All of it is `source`.
   */
  accumulates?: boolean;
}

/** A text cannot be parted into source and tests. */
export class CannotPart extends Error {}

/**
 * The tree of a file that is to be parted. A syntax error is tolerated, since the grammars reject
 * some valid code, unless it could hide a test or move the end of one.
 */
export async function treeToPart(path: string, text: string, test: RegExp): Promise<SyntaxNode> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') throw new CannotPart(`${path} cannot be parsed.`);
  const harmful = parsed.errors.find((error) => test.test(error.text) || unbalancesBraces(error));
  if (harmful) throw new CannotPart(`${path} has a syntax error in line ${harmful.startLine}.`);
  return parsed.root;
}

function unbalancesBraces(error: SyntaxNode): boolean {
  const tokens = tokensOf(error);
  const count = (brace: string): number => tokens.filter(({ type }) => type === brace).length;
  return count('{') !== count('}');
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

export function withoutRanges(text: string, ranges: { start: number; end: number }[]): string {
  const removals = ranges.map(({ start, end }) => ({ start, end, text: '' }));
  return spliced(text, removals);
}

/** The offset after the line's end, if only spaces come before it; else the same offset. */
export function pastLineEnd(text: string, offset: number): number {
  const lineEnd = /[ \t]*\r?\n/y;
  lineEnd.lastIndex = offset;
  return lineEnd.test(text) ? lineEnd.lastIndex : offset;
}

/** Moving a test in or out moves blank lines with it, which is no change of source. */
export function withoutBlankLines(text: string): string {
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '')
    .join('\n');
}

export function endingInNewline(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
