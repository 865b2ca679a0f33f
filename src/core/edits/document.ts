import { indentOf, isBlank, splitLines, withoutEnd } from './lines';
import { refusal } from './refuse';

/** Line comparisons for one diff. Only many edits in a file of repeated lines come near it. */
const SEARCH_WORK = 20_000_000;
/** What it costs to weigh one match against the others. */
const MATCH_WORK = 8;
/** A brace on a line of its own, or the end of a long list of parameters. */
const CONTINUES_HEADER = /^\s*[{)]/;

/** Counts the work of one diff, so that no input makes it take quadratic time. */
export class Effort {
  private spent = 0;

  spend(comparisons: number, path: string): void {
    this.spent += comparisons;
    if (this.spent <= SEARCH_WORK) return;
    throw refusal(
      `Placing these edits in ${path} takes too long.`,
      'Send fewer edits at a time, each with lines that occur only once.',
    );
  }

  /** Going through a file once is free. Going through it again is not. */
  reread(length: number, path: string): void {
    this.spend(length / 4, path);
  }
}

/** A file's lines, indexed by their text without the whitespace around it. */
export class Document {
  /** With their line ends. */
  readonly lines: string[];
  /** Without their line ends. */
  readonly texts: string[];
  /** Without the whitespace around them. */
  readonly keys: string[];
  readonly size: number;
  private readonly positions = new Map<string, number[]>();

  constructor(
    readonly path: string,
    text: string,
    private readonly effort = new Effort(),
  ) {
    this.size = text.length;
    this.lines = splitLines(text);
    this.texts = this.lines.map(withoutEnd);
    this.keys = this.texts.map((line) => line.trim());
    this.keys.forEach((key, index) => {
      const known = this.positions.get(key);
      if (known) known.push(index);
      else this.positions.set(key, [index]);
    });
  }

  spend(comparisons: number): void {
    this.effort.spend(comparisons, this.path);
  }

  positionsOf(line: string): number[] {
    return this.positions.get(line.trim()) ?? [];
  }

  hasExactly(wanted: string[], start: number): boolean {
    return (
      start >= 0 &&
      start + wanted.length <= this.texts.length &&
      wanted.every((line, offset) => this.texts[start + offset] === line)
    );
  }

  /** Every start of these lines, whatever the whitespace around each. */
  find(wanted: string[]): number[] {
    const keys = wanted.map((line) => line.trim());
    return this.candidateStarts(keys).filter((start) => {
      const mismatch = keys.findIndex((key, offset) => this.keys[start + offset] !== key);
      this.spend(mismatch < 0 ? keys.length + MATCH_WORK : mismatch + 1);
      return mismatch < 0;
    });
  }

  /** Only the starts that fit the rarest of the lines are worth trying. */
  private candidateStarts(keys: string[]): number[] {
    let rarest: { offset: number; positions: number[] } | undefined;
    for (const [offset, key] of keys.entries()) {
      const positions = this.positionsOf(key);
      if (!rarest || positions.length < rarest.positions.length) rarest = { offset, positions };
    }
    if (!rarest) return [];
    const { offset, positions } = rarest;
    return positions.map((position) => position - offset);
  }

  /** The first later line that is indented no deeper than this one. */
  blockEnd(index: number): number {
    const depth = indentOf(this.texts[index] ?? '').length;
    const isInside = (line: string): boolean =>
      isBlank(line) || indentOf(line).length > depth || CONTINUES_HEADER.test(line);
    let end = index + 1;
    while (end < this.texts.length && isInside(this.texts[end] ?? '')) end++;
    this.spend(4 * (end - index));
    return end;
  }
}
