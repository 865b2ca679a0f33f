import type { SyntaxNode } from '../node';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function replacing({ start, end }: SyntaxNode, text: string): Splice {
  return { start, end, text };
}

/** Of two that overlap, the one that starts first stays; where they start together, the earlier. */
export function outermost(splices: Splice[]): Splice[] {
  const kept: Splice[] = [];
  for (const splice of splices.toSorted((one, other) => one.start - other.start)) {
    if (splice.start >= (kept.at(-1)?.end ?? 0)) kept.push(splice);
  }
  return kept;
}

/** A part of the text, with those of the splices made that lie within it. */
export function spliced(
  text: string,
  part: Pick<Splice, 'start' | 'end'>,
  splices: Splice[],
): string {
  const within = splices.filter(({ start, end }) => start >= part.start && end <= part.end);
  let result = '';
  let position = part.start;
  for (const { start, end, text: replacement } of outermost(within)) {
    result += text.slice(position, start) + replacement;
    position = end;
  }
  return result + text.slice(position, part.end);
}
