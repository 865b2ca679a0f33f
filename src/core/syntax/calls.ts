// Calls and member accesses, in one shape for all languages.
import type { SyntaxNode } from './node';
import { tokensOf } from './tokens';

export interface Member {
  object: SyntaxNode;
  name: string;
}

export interface Call {
  /** The last name of what is called: `join` in `path.join(a)`. Empty if it has none. */
  name: string;
  /** What stands before that name: `path`. */
  receiver: SyntaxNode | undefined;
  args: SyntaxNode[];
}

/** By node type: the fields that hold the object and the member's name. */
const MEMBER_FIELDS = new Map([
  ['member_expression', ['object', 'property']],
  ['attribute', ['object', 'attribute']],
  ['selector_expression', ['operand', 'field']],
  ['field_expression', ['value', 'field']],
  ['scoped_identifier', ['path', 'name']],
  ['field_access', ['object', 'field']],
]);

/** By node type: the field that holds what is called. */
const CALLEE_FIELDS = new Map([
  ['call_expression', 'function'],
  ['call', 'function'],
  ['new_expression', 'constructor'],
  ['object_creation_expression', 'type'],
  ['method_invocation', 'name'],
]);

const WRAPPER_TYPES = new Set([
  'parenthesized_expression',
  'await',
  'await_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
  'reference_expression',
  'try_expression',
  'expression_list',
]);

export function memberOf(node: SyntaxNode): Member | undefined {
  const [objectField = '', nameField = ''] = MEMBER_FIELDS.get(node.type) ?? [];
  const object = node.field(objectField);
  const name = node.field(nameField);
  return object && name ? { object, name: name.text } : undefined;
}

/** A constructor's call counts too. */
export function callOf(node: SyntaxNode): Call | undefined {
  const calleeField = CALLEE_FIELDS.get(node.type);
  const callee = calleeField === undefined ? undefined : node.field(calleeField);
  if (!callee) return undefined;
  const args = node.field('arguments')?.namedChildren ?? [];
  const target = unwrapped(callee);
  const member = memberOf(target);
  if (member) return { name: member.name, receiver: member.object, args };
  const name = target.children.length === 0 ? target.text : '';
  return { name, receiver: node.field('object'), args };
}

/** The expression without parentheses, casts and the like. Of a Go list, the first. */
export function unwrapped(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPER_TYPES.has(node.type) ? node.namedChildren[0] : undefined;
  return inner ? unwrapped(inner) : node;
}

/** The code of a small node, such as a dotted name, without spacing and comments. */
export function compactText(node: SyntaxNode | undefined): string {
  const tokens = node ? tokensOf(node) : [];
  return tokens.map(({ text }) => text).join('');
}
