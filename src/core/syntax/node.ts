import type { TreeCursor } from '@vscode/tree-sitter-wasm';

/** A node of a syntax tree. It is a plain copy, so nothing has to be freed. */
export class SyntaxNode {
  /** The grammar's name for it, such as `call_expression`; for a keyword or a sign, its text. */
  readonly type: string;
  /** False for keywords and signs. */
  readonly isNamed: boolean;
  /** Text that the grammar rejected, or a token that it had to assume. */
  readonly isError: boolean;
  /** What it is to its parent, such as `name` or `body`. */
  readonly fieldName: string | null;
  /** Offsets into the text, as `slice` takes them. */
  readonly start: number;
  readonly end: number;
  /** Counted from 1. Both lines are part of the node. */
  readonly startLine: number;
  readonly endLine: number;
  /** All of them, with keywords, signs and comments. */
  readonly children: SyntaxNode[] = [];
  readonly #source: string;

  constructor(
    cursor: TreeCursor,
    source: string,
    readonly parent: SyntaxNode | undefined,
  ) {
    this.type = cursor.nodeType;
    this.isNamed = cursor.nodeIsNamed;
    this.isError = this.type === 'ERROR' || cursor.nodeIsMissing;
    this.fieldName = cursor.currentFieldName;
    this.start = cursor.startIndex;
    this.end = cursor.endIndex;
    this.startLine = cursor.startPosition.row + 1;
    this.endLine = cursor.endPosition.row + 1;
    this.#source = source;
  }

  get text(): string {
    return this.#source.slice(this.start, this.end);
  }

  get isComment(): boolean {
    return this.type.endsWith('comment');
  }

  /** The children without keywords, signs and comments. */
  get namedChildren(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed && !child.isComment);
  }

  /** Whether a syntax error lies in it, so that its shape may not be what the author meant. */
  get hasError(): boolean {
    return this.descendants().some((node) => node.isError);
  }

  field(name: string): SyntaxNode | undefined {
    return this.children.find((child) => child.fieldName === name);
  }

  fields(name: string): SyntaxNode[] {
    return this.children.filter((child) => child.fieldName === name);
  }

  /** The nearest node around it that has one of these types. */
  closest(...types: string[]): SyntaxNode | undefined {
    let node = this.parent;
    while (node && !types.includes(node.type)) node = node.parent;
    return node;
  }

  /** Itself and all below it in the order of the text; with types, only the nodes of those. */
  descendants(...types: string[]): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    const pending: SyntaxNode[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (types.length === 0 || types.includes(node.type)) found.push(node);
      for (const child of node.children.toReversed()) pending.push(child);
    }
    return found;
  }
}
