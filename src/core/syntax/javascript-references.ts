// What a JavaScript or TypeScript expression refers to, however it is spelled.
import type { SyntaxNode } from './node';
import { stringValue } from './tokens';

/** A name and the properties read from it: `lib.LIMITS` is `['lib', 'LIMITS']`. */
export type Chain = string[];

/** Stands at the start of a chain for `require('...')` or `await import('...')`. */
export const INLINE_MODULE = '<module>';

/** They change nothing about which value is meant. */
const WRAPPERS = new Set([
  'parenthesized_expression',
  'await_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
]);
const LOADERS = new Set(['require', 'import', 'proxyquire']);
const LOADING_METHODS = new Set(['requireActual', 'importActual']);

export interface Access {
  object: SyntaxNode;
  property: string;
}

export function unwrap(node: SyntaxNode): SyntaxNode {
  let inner: SyntaxNode | undefined;
  if (WRAPPERS.has(node.type)) inner = node.namedChildren[0];
  if (node.type === 'type_assertion') inner = node.namedChildren.at(-1);
  return inner ? unwrap(inner) : node;
}

export function chainOf(wrapped: SyntaxNode | undefined): Chain | undefined {
  if (!wrapped) return undefined;
  const node = unwrap(wrapped);
  if (node.type === 'identifier' || node.type === 'this') return [node.text];
  if (loadsModule(node)) return [INLINE_MODULE];
  const access = accessOf(node);
  if (!access) return undefined;
  const start = chainOf(access.object);
  return start && [...start, access.property];
}

/** `a.b`, `a?.b`, `a['b']` or `a[Symbol.iterator]`. */
export function accessOf(node: SyntaxNode | undefined): Access | undefined {
  const object = node?.field('object');
  if (!node || !object) return undefined;
  const property = node.field('property')?.text ?? constantKey(node.field('index'));
  return property === undefined ? undefined : { object: unwrap(object), property };
}

function constantKey(index: SyntaxNode | undefined): string | undefined {
  const chain = chainOf(index);
  return chain?.[0] === 'Symbol' ? chain.join('.') : stringValue(index);
}

/** What a call or a `new` calls. */
export function calleeOf(node: SyntaxNode): SyntaxNode | undefined {
  const callee = node.field('function') ?? node.field('constructor');
  return callee && unwrap(callee);
}

/** The last name of what is called: `b` for `a.b()`. */
export function calledName(node: SyntaxNode): string | undefined {
  const callee = calleeOf(node);
  if (callee?.type === 'identifier') return callee.text;
  return accessOf(callee)?.property;
}

export function firstArgument(call: SyntaxNode): SyntaxNode | undefined {
  const argument = call.field('arguments')?.namedChildren[0];
  return argument && unwrap(argument);
}

export function loadsModule(node: SyntaxNode): boolean {
  const callee = node.type === 'call_expression' ? calleeOf(node) : undefined;
  if (!callee) return false;
  return LOADERS.has(callee.text) || LOADING_METHODS.has(accessOf(callee)?.property ?? '');
}

/** The expression and those that it goes on from: `a.b().c`, `a.b()`, `a.b` and `a`. */
export function stepsOf(wrapped: SyntaxNode): SyntaxNode[] {
  const node = unwrap(wrapped);
  const previous = node.field('object') ?? node.field('function');
  return previous ? [node, ...stepsOf(previous)] : [node];
}
