import type { SyntaxNode } from '../node';
import type { Language } from '../parse';

/** One fault: other code in the place of a node. */
export interface Edit {
  node: SyntaxNode;
  /** As people are shown it. Empty: the node is left out. */
  replacement: string;
  /** What is planted, where the compiler needs more than that. */
  code?: string;
}

/** The faults of one kind that a node can take. */
export type Planter = (node: SyntaxNode, language: Language) => Edit[];

export interface Operation {
  left: SyntaxNode;
  operator: SyntaxNode;
  right: SyntaxNode;
}

const OPERATIONS =
  /^(binary_(expression|operator)|(comparison|boolean)_operator|augmented_assignment(_expression)?|compound_assignment_expr|assignment_statement)$/;

/** Python's `a < b < c` has two. */
export function operationsOf(node: SyntaxNode): Operation[] {
  if (!OPERATIONS.test(node.type)) return [];
  const children = node.children.filter(
    ({ isComment, type }) => !isComment && type !== 'line_continuation',
  );
  return children.flatMap((operator, index) => {
    const [left, right] = [children[index - 1], children[index + 1]];
    return !operator.isNamed && left && right ? { left, operator, right } : [];
  });
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const [inner] = node.namedChildren;
  return node.type === 'parenthesized_expression' && inner ? withoutParentheses(inner) : node;
}

/** The outermost parentheses around a node, or the node itself. */
export function withParentheses(node: SyntaxNode): SyntaxNode {
  return node.parent?.type === 'parenthesized_expression' ? withParentheses(node.parent) : node;
}

/** What `list.length`, `len(list)` or `list.len()` is the size of. */
export function measuredBy({ text }: SyntaxNode): string | undefined {
  const [, member, argument] = /^(?:(.+)\.(?:length|size|len\(\))|len\((.+)\))$/.exec(text) ?? [];
  return member ?? argument;
}

export function isNumber({ type }: SyntaxNode): boolean {
  return /^(number|integer|float|(int|integer|float)_literal)$/.test(type);
}
