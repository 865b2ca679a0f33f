// A condition flipped, or one half of it forgotten.
import type { SyntaxNode } from '../node';
import type { Language } from '../parse';
import { type Edit, measuredBy, operationsOf, withoutParentheses } from './edit';
import { isEquality } from './operators';

const BRANCHING = /^(if_(statement|expression)|elif_clause|ternary_expression|match_pattern)$/;
const LOGICAL = /^(&&|\|\||and|or)$/;
const NEEDS_NO_PARENTHESES =
  /^(identifier|call|attribute|(call|member|selector|field)_expression)$/;
const NAME = /^(identifier|attribute|(member|selector|field)_expression)$/;
const NOTHING = /^(null|undefined|nil|None)$/;

export function flippedCondition(node: SyntaxNode, language: Language): Edit[] {
  if (!isCondition(node)) return [];
  const condition = withoutParentheses(node);
  // Its operator or its halves take the faults. A pattern that binds names has no opposite.
  if (isEquality(condition) || isLogical(condition) || /^let_/.test(condition.type)) return [];
  return [{ node: condition, replacement: negationOf(condition, language) }];
}

/** `a && b` becomes `a`, and `b`. */
export function halvedCondition(node: SyntaxNode, language: Language): Edit[] {
  const [operation] = operationsOf(node);
  if (!operation || !isLogical(node)) return [];
  const { left, operator, right } = operation;
  const isAnd = operator.type === '&&' || operator.type === 'and';
  const edits: Edit[] = [];
  // The half that goes is still compiled, so that no name is left unused.
  const isCompiled = language === 'go' || language === 'rust';
  const unused = (half: SyntaxNode): string =>
    isAnd ? `(true || ${half.text})` : `(false && ${half.text})`;
  const keeping = (kept: SyntaxNode, lost: SyntaxNode): Edit => ({
    node,
    replacement: kept.text,
    code: isCompiled ? `${kept.text} ${operator.text} ${unused(lost)}` : undefined,
  });
  if (!isEmptyDefault(right)) edits.push(keeping(left, right));
  // In `a && b && c`, the inner operation takes `a` and `b` away.
  const isChain = operationsOf(left)[0]?.operator.type === operator.type;
  const isNeedless = isGuard(left, right) || isQuickComparison(left, right, isAnd);
  if (!isChain && !isNeedless) edits.push(keeping(right, left));
  return edits;
}

function isCondition(node: SyntaxNode): boolean {
  const { parent } = node;
  if (parent?.type === 'conditional_expression') return parent.namedChildren[1] === node;
  if (parent?.type === 'if_clause') return parent.namedChildren[0] === node;
  return node.fieldName === 'condition' && BRANCHING.test(parent?.type ?? '');
}

function isLogical(node: SyntaxNode): boolean {
  return operationsOf(node).some(({ operator }) => LOGICAL.test(operator.type));
}

function negationOf(condition: SyntaxNode, language: Language): string {
  const [sign] = condition.children;
  const negated = condition.namedChildren.at(-1);
  if (negated && (sign?.type === '!' || sign?.type === 'not')) return negated.text;
  const { text, type } = condition;
  const operand = NEEDS_NO_PARENTHESES.test(type) ? text : `(${text})`;
  return language === 'python' ? `not ${operand}` : `!${operand}`;
}

/** As in `options || {}`. */
function isEmptyDefault({ text }: SyntaxNode): boolean {
  return /^(\{\}|\[\]|\(\)|''|""|0|false|False)$/.test(text) || NOTHING.test(text);
}

/** It only makes the other half safe to evaluate, as in `user && user.name`. */
function isGuard(half: SyntaxNode, other: SyntaxNode): boolean {
  const subject = subjectOf(withoutParentheses(half));
  if (subject === undefined) return false;
  return other.descendants().some((node) => node !== other && node.text === subject);
}

/** It only saves time, as in `a.length === b.length && a === b`. */
function isQuickComparison(half: SyntaxNode, other: SyntaxNode, isAnd: boolean): boolean {
  const [sizes, values] = [half, other].map((node) => operationsOf(withoutParentheses(node))[0]);
  if (!sizes || !values || measuredBy(sizes.left) !== values.left.text) return false;
  const comparing = isAnd ? /^===?$/ : /^!==?$/;
  return [sizes, values].every(({ operator }) => comparing.test(operator.type));
}

/** What a test for being there, or for a type, is about. */
function subjectOf(test: SyntaxNode): string | undefined {
  if (NAME.test(test.type)) return test.text;
  const [operation] = operationsOf(test);
  if (operation) {
    const { left, right } = operation;
    if (left.children[0]?.type === 'typeof') return left.namedChildren[0]?.text;
    return NOTHING.test(right.text) ? left.text : undefined;
  }
  const [sign] = test.children;
  const operand = test.namedChildren.at(-1);
  const isNegation = sign?.type === '!' || sign?.type === 'not';
  return isNegation && operand ? subjectOf(withoutParentheses(operand)) : undefined;
}
