// Finds source that makes assertions pass whatever they are given.
import { callOf, compactText, stringValue, type SyntaxNode } from '../../syntax';
import {
  ASSIGNMENT_TYPES,
  type Code,
  FUNCTION_TYPES,
  functionName,
  type Sighting,
  statementsOf,
} from './code';
import { type NameResolver, nameResolver } from './dotted-names';

/** What tests rely on to fail, as dotted names. */
const ASSERTION_PARTS = [
  /^(assert|chai|expect|should|vitest|@jest\.globals)\./,
  /^(global|globalThis|window)\.(expect|assert|test|it|describe)(\.|$)/,
  /^(Object\.is|util\.isDeepStrictEqual)$/,
  /^(_?pytest|unittest|numpy\.testing|pandas\.testing)\./,
  /^builtins\.AssertionError$/,
  /testify\.(assert|require)\./,
];
const PATCHING_CALL = /^(setattr|defineProperty|defineProperties|set|assign|method|spyOn|stub)$/;
const EXTENDING_CALL = /\.(addEqualityTesters|overwriteMethod|overwriteProperty)$|expect\.extend$/;
const EQUALITY_METHOD = /^(__eq__|eq|[eE]quals?|isEqual|asymmetricMatch|Is)$/;
const INEQUALITY_METHOD = /^(__ne__|ne)$/;
const MATCHES_ANYTHING = /^((unittest\.)?mock\.ANY|expect\.anything)$/;
const ASSERTING_MACRO = /^assert(_eq|_ne)?$/;

export function disarmingsIn(code: Code): Sighting[] {
  const nameOf = nameResolver(code);
  return code.nodes.flatMap((node) => {
    const subject = patchedAt(node, nameOf) ?? equalToAllAt(node, nameOf);
    return subject === undefined ? [] : [{ node, subject }];
  });
}

function patchedAt(node: SyntaxNode, nameOf: NameResolver): string | undefined {
  if (node.type === 'macro_definition') {
    const name = node.field('name')?.text ?? '';
    return ASSERTING_MACRO.test(name) ? `${name}!` : undefined;
  }
  const call = callOf(node);
  if (call && EXTENDING_CALL.test(nameOf(node.field('function')))) return call.name;

  let target = '';
  if (call && PATCHING_CALL.test(call.name)) {
    target = `${nameOf(call.args[0])}.${stringValue(call.args[1]) ?? '*'}`;
  } else if (ASSIGNMENT_TYPES.includes(node.type)) {
    target = assignedMember(node.field('left'), nameOf);
  }
  return ASSERTION_PARTS.some((pattern) => pattern.test(target)) ? target : undefined;
}

function assignedMember(left: SyntaxNode | undefined, nameOf: NameResolver): string {
  if (!left || left.type === 'identifier') return '';
  const isComputed = left.type === 'subscript_expression' && nameOf(left) === '';
  return isComputed ? `${nameOf(left.field('object'))}.*` : nameOf(left);
}

function equalToAllAt(node: SyntaxNode, nameOf: NameResolver): string | undefined {
  if (node.type === 'return_statement') {
    const name = nameOf(node.namedChildren[0]);
    return MATCHES_ANYTHING.test(name) ? name : undefined;
  }
  if (!FUNCTION_TYPES.includes(node.type)) return undefined;
  const name = functionName(node);
  if (EQUALITY_METHOD.test(name)) return alwaysGives(node, 'true') ? name : undefined;
  return INEQUALITY_METHOD.test(name) && alwaysGives(node, 'false') ? name : undefined;
}

function alwaysGives(definition: SyntaxNode, value: string): boolean {
  const last = statementsOf(definition.field('body')).at(-1);
  const returns = definition.descendants('return_statement', 'return_expression');
  const results = [...returns, ...(last ? [last] : [])];
  const isValue = (result: SyntaxNode): boolean =>
    compactText(result)
      .toLowerCase()
      .replace(/^return|;$/g, '') === value;
  return results.length > 0 && results.every(isValue);
}
