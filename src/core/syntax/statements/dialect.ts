import type { SyntaxNode } from '../node';

export interface Insertion {
  at: number;
  text: string;
  /** It closes what stands before it, such as an earlier insertion. */
  closes?: boolean;
}

/** Where a mark can go. */
export interface Spot {
  /**
   * `before`: a statement among others. `around`: a lone statement or expression, as a branch.
   * `inside`: the start of a block or of a function's body. `load`: the start of the file.
   */
  how: 'before' | 'around' | 'inside' | 'load';
  node: SyntaxNode;
}

/** A marked file appends a line to `log` for each mark that it reaches: `FILE MARK WITNESS`. */
export interface MarkLog {
  log: string;
  /** The file's number among the marked ones. */
  file: number;
  /** Its path, which tells TypeScript from JavaScript. */
  path: string;
  markCount: number;
}

/**
 * How one language is parted into statements, and how code is put into it. A mark that cannot write
 * must throw, since silence would read as a line that no test runs.
 */
export interface Dialect {
  /** A docstring, or an empty statement. */
  isNoCode(node: SyntaxNode): boolean;
  /** A comment that changes what is compiled or how it starts. */
  isDirective(comment: SyntaxNode): boolean;
  /** A statement that holds tests, in a file of the source. */
  isInlineTest(node: SyntaxNode): boolean;
  isBlock(node: SyntaxNode): boolean;
  isStatement(node: SyntaxNode): boolean;
  /** Undefined unless the node is a function with a name and a body. */
  functionName(node: SyntaxNode): string | undefined;
  /** The name of a class, or the like. */
  scopeName(node: SyntaxNode): string | undefined;
  /** Whether a function's header is evaluated where it is defined. */
  runsHeaders: boolean;
  /** Undefined where the compiler evaluates the code, or drops it. */
  spotOf(statement: SyntaxNode): Spot | undefined;
  /** For a statement with no spot: whether the compiler puts its code or value where it is used. */
  isInlined?(statement: SyntaxNode): boolean;
  spotInside(block: SyntaxNode): Spot | undefined;
  mark(spot: Spot, mark: number, log: MarkLog): Insertion[];
  /** What the marks of a file call. */
  markSupport(root: SyntaxNode, log: MarkLog): Insertion[];
  /** Makes a function return a default. The body stays, so its imports are still used. */
  empty(definition: SyntaxNode, path: string): Insertion[] | 'no-default' | 'needless';
  emptySupport(root: SyntaxNode, path: string): Insertion[];
}

/** Just inside a block's brace, or after the colon of a case. */
export function startOfBlock(block: SyntaxNode): number {
  return block.children.find(({ type }) => type === '{' || type === ':')?.end ?? block.start;
}

export function around(node: SyntaxNode, opening: string, closing: string): Insertion[] {
  return [
    { at: node.start, text: opening },
    { at: node.end, text: closing, closes: true },
  ];
}

/** Insertions at one place keep their order, after those that close, innermost first. */
export function withInsertions(text: string, insertions: Insertion[]): string {
  const closing = insertions.filter(({ closes }) => closes).reverse();
  const opening = insertions.filter(({ closes }) => !closes);
  const parts: string[] = [];
  let next = 0;
  for (const insertion of [...closing, ...opening].sort((a, b) => a.at - b.at)) {
    parts.push(text.slice(next, insertion.at), insertion.text);
    next = insertion.at;
  }
  return parts.join('') + text.slice(next);
}
