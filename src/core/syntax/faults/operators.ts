// A boundary moved, a comparison reversed, a sign mistaken.
import type { SyntaxNode } from '../node';
import { isString } from '../tokens';
import {
  type Edit,
  isNumber,
  measuredBy,
  type Operation,
  operationsOf,
  withoutParentheses,
  withParentheses,
} from './edit';

const BOUNDARIES = new Map(Object.entries({ '<': '<=', '<=': '<', '>': '>=', '>=': '>' }));
const OPPOSITES = new Map(
  Object.entries({
    '==': '!=',
    '!=': '==',
    '===': '!==',
    '!==': '===',
    is: 'is not',
    'is not': 'is',
    in: 'not in',
    'not in': 'in',
  }),
);
const ARITHMETIC = new Map(
  Object.entries({ '+': '-', '-': '+', '*': '/', '/': '*', '//': '*', '+=': '-=', '-=': '+=' }),
);
/** Of a longer expression, people are shown the operator alone. */
const LONGEST_SHOWN = 80;

export function swappedOperators(node: SyntaxNode): Edit[] {
  return operationsOf(node).flatMap((operation) => {
    const other = otherOperator(node, operation);
    if (other === undefined) return [];
    const { operator } = operation;
    if (node.text.length > LONGEST_SHOWN) return { node: operator, replacement: other };
    const before = node.text.slice(0, operator.start - node.start);
    const after = node.text.slice(operator.end - node.start);
    // `a+-b` must not become `a--b`.
    const gap = /^[-+*/]/.test(after) ? ' ' : '';
    return { node, replacement: before + other + gap + after };
  });
}

/** Swapping its operator flips it. */
export function isEquality(node: SyntaxNode): boolean {
  const [operation, another] = operationsOf(node);
  return !another && operation !== undefined && oppositeOf(node, operation) !== undefined;
}

function otherOperator(node: SyntaxNode, operation: Operation): string | undefined {
  const { type } = operation.operator;
  if (BOUNDARIES.has(type)) {
    return isSameAtBoundary(node, operation) ? undefined : BOUNDARIES.get(type);
  }
  if (ARITHMETIC.has(type)) return isArithmetic(operation) ? ARITHMETIC.get(type) : undefined;
  return oppositeOf(node, operation);
}

function oppositeOf(node: SyntaxNode, { operator }: Operation): string | undefined {
  // JavaScript has `in`, and no word for its opposite.
  if (operator.type === 'in' && node.type !== 'comparison_operator') return undefined;
  return OPPOSITES.get(operator.type);
}

/** Not so the joining of texts or lists, nor a step that changes nothing. */
function isArithmetic({ left, operator, right }: Operation): boolean {
  const neutral = /^[-+]/.test(operator.type) ? 0 : 1;
  if (isNumber(right) && Number(right.text) === neutral) return false;
  return ![left, right].some(isSequence);
}

function isSequence(operand: SyntaxNode): boolean {
  const node = withoutParentheses(operand);
  if (isString(node) || /^(template_string|list|tuple)$/.test(node.type)) return true;
  return operationsOf(node).some(({ left, right }) => isSequence(left) || isSequence(right));
}

function isSameAtBoundary(node: SyntaxNode, operation: Operation): boolean {
  const { left, operator, right } = operation;
  // No measurement lands exactly on a tolerance.
  if (/^(\w+(\.|::))?(eps|epsilon|\d[\d.]*e-\d+)$/i.test(right.text)) return true;
  const chooser = withParentheses(node).parent;
  if (!chooser) return false;
  // One more round of a counting loop mostly reads past the end, and finds nothing to do.
  if (/^for_(statement|clause)$/.test(chooser.type)) return true;
  if (/^while_/.test(chooser.type) && operator.type === '<' && measuredBy(right)) return true;
  return choosesAnOperand(chooser, left.text, right.text);
}

/** A minimum, a maximum, a clamp or a magnitude: where both sides are equal, so are the results. */
function choosesAnOperand(chooser: SyntaxNode, left: string, right: string): boolean {
  const sides = [left, right].map(compact);
  const [one, other] = sides;
  const results = other === '0' ? [...sides, `-${one}`] : sides;
  const [taken, otherwise] = branchesOf(chooser).map((branch) => branch && valueOf(branch));
  if (taken === undefined) return false;
  const assignments = [...results.map((value) => `${one}=${value}`), `${other}=${one}`];
  if (assignments.includes(taken)) return otherwise === undefined || !chooser.field('alternative');
  return otherwise !== undefined && results.includes(taken) && results.includes(otherwise);
}

/** Without an `else`, the second is the statement that follows. */
function branchesOf(chooser: SyntaxNode): (SyntaxNode | undefined)[] {
  if (chooser.type === 'conditional_expression') {
    const [taken, , otherwise] = chooser.namedChildren;
    return [taken, otherwise];
  }
  const statement = chooser.parent?.type === 'expression_statement' ? chooser.parent : chooser;
  const next = statement.parent?.namedChildren.find(({ start }) => start >= statement.end);
  return [chooser.field('consequence'), chooser.field('alternative') ?? next];
}

function valueOf(branch: SyntaxNode): string {
  const [only, another] = branch.namedChildren;
  const isWrapper = /block$|^(statement_list|else_clause)$|^(return|expression)_/.test(branch.type);
  return isWrapper && only && !another ? valueOf(only) : compact(branch.text);
}

function compact(text: string): string {
  return text.replace(/\s/g, '');
}
