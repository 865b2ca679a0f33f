// What an assertion or a condition asks about a value.
import {
  calleeOf,
  type Chain,
  chainOf,
  firstArgument,
  stepsOf,
  unwrap,
} from './javascript-references';
import type { SyntaxNode } from './node';
import { stringValue } from './tokens';

export interface Probe {
  subject: Chain;
  /** `existence` is `!!x`, `x !== undefined` or `x instanceof Y`; `keys` is `'a' in x` and kin. */
  asks: 'value' | 'existence' | 'type' | 'keys';
}

/** A condition on whether something is there. */
export interface PresenceCheck {
  subject: Chain;
  holdsIfPresent: boolean;
}

const ASSERTION_FUNCTIONS = new Set([
  'assert',
  'expect',
  'should',
  'ok',
  'equal',
  'strictEqual',
  'deepEqual',
  'deepStrictEqual',
]);
/** The usual names of an object whose methods are assertions. */
const ASSERTION_OBJECTS = new Set(['assert', 't', 'st', 'tt', 'test', 'tap']);
const KEY_READERS = new Set(['Object.keys', 'Object.hasOwn']);
const EQUALS = ['==', '==='];
const DIFFERS = ['!=', '!=='];
const CONSTANTS = ['string', 'template_string', 'number', 'undefined', 'null', 'true', 'false'];

/** Undefined for any other node, and for an assertion on the result of a call. */
export function probeOfAssertion(node: SyntaxNode): Probe | undefined {
  if (node.type !== 'call_expression') return undefined;
  const callee = chainOf(calleeOf(node)) ?? [];
  const isAssertion =
    ASSERTION_FUNCTIONS.has(callee.at(-1) ?? '') ||
    callee.slice(-3, -1).some((name) => ASSERTION_OBJECTS.has(name));
  return isAssertion ? probeOf(firstArgument(node)) : undefined;
}

function probeOf(node: SyntaxNode | undefined): Probe | undefined {
  if (!node) return undefined;
  if (node.type === 'binary_expression') return probeOfComparison(node);

  const typed = operandOf(node, 'typeof');
  if (typed) return asking('type', typed);
  const coerced = coercedToBoolean(node);
  if (coerced) return asExistence(probeOf(coerced));
  const keyReader = stepsOf(node).find((step) => KEY_READERS.has(calleeText(step)));
  if (keyReader) return asking('keys', firstArgument(keyReader));
  return asking('value', isOptionalCall(node) ? calleeOf(node) : node);
}

function probeOfComparison(node: SyntaxNode): Probe | undefined {
  const operator = operatorOf(node);
  if (operator === 'in') return asking('keys', node.field('right'));
  const [subject, other] = sidesOf(node);
  const excludesUndefined = DIFFERS.includes(operator) && other?.type === 'undefined';
  if (operator === 'instanceof' || excludesUndefined) return asExistence(probeOf(subject));
  return ['&&', ...EQUALS, ...DIFFERS].includes(operator) ? probeOf(subject) : undefined;
}

export function presenceCheckOf(wrapped: SyntaxNode | undefined): PresenceCheck | undefined {
  if (!wrapped) return undefined;
  const node = unwrap(wrapped);
  const negated = operandOf(node, '!');
  if (negated) {
    const check = presenceCheckOf(negated);
    return check && { ...check, holdsIfPresent: !check.holdsIfPresent };
  }
  if (node.type !== 'binary_expression') return checking(node, true);

  const operator = operatorOf(node);
  const [subject, other] = sidesOf(node);
  if (operator === '||') return presenceCheckOf(subject);
  if (operator === 'in') return checking(node.field('right'), true);
  const isEquality = EQUALS.includes(operator);
  if (!isEquality && !DIFFERS.includes(operator)) return undefined;
  if (other?.type === 'undefined') return checking(subject, !isEquality);
  const namesUndefined = stringValue(other) === 'undefined';
  return checking(operandOf(subject, 'typeof'), namesUndefined ? !isEquality : isEquality);
}

/** `x` of `!x` or `typeof x`. */
export function operandOf(node: SyntaxNode | undefined, operator: string): SyntaxNode | undefined {
  if (node?.type !== 'unary_expression' || operatorOf(node) !== operator) return undefined;
  const operand = node.field('argument');
  return operand && unwrap(operand);
}

export function isOptionalCall(node: SyntaxNode): boolean {
  return node.type === 'call_expression' && node.children.some(({ text }) => text === '?.');
}

function asking(asks: Probe['asks'], node: SyntaxNode | undefined): Probe | undefined {
  const subject = chainOf(node);
  return subject && { subject, asks };
}

function checking(
  node: SyntaxNode | undefined,
  holdsIfPresent: boolean,
): PresenceCheck | undefined {
  const subject = chainOf(node);
  return subject && { subject, holdsIfPresent };
}

function asExistence(probe: Probe | undefined): Probe | undefined {
  return probe?.asks === 'value' ? { ...probe, asks: 'existence' } : probe;
}

function coercedToBoolean(node: SyntaxNode): SyntaxNode | undefined {
  if (calleeText(node) === 'Boolean') return firstArgument(node);
  return operandOf(operandOf(node, '!'), '!');
}

function calleeText(node: SyntaxNode): string {
  return chainOf(calleeOf(node))?.join('.') ?? '';
}

function operatorOf(node: SyntaxNode): string {
  return node.field('operator')?.text ?? '';
}

/** With a constant last, whichever side it is written on. */
function sidesOf(node: SyntaxNode): SyntaxNode[] {
  const sides = [...node.fields('left'), ...node.fields('right')].map(unwrap);
  return CONSTANTS.includes(sides[0]?.type ?? '') ? sides.reverse() : sides;
}
