import { callOf, memberOf, stringValue, type SyntaxNode, unwrapped } from '../../syntax';
import { type Code, definitionOf } from './code';
import { importsOf } from './imports';
import { MAX_HOPS } from './literals';

export type NameResolver = (node: SyntaxNode | undefined) => string;

/**
 * Spells an expression as a dotted name from its origin, through imports and variables: `checks.ok`
 * is `assert.ok` after `const checks = require('node:assert')`. Empty for any other expression.
 */
export function nameResolver(code: Code): NameResolver {
  const origins = new Map<string, string>();
  for (const { module, alias, names } of importsOf(code)) {
    if (alias) origins.set(alias, moduleName(module));
    for (const [name, local] of names) origins.set(local, `${moduleName(module)}.${name}`);
  }

  function resolve(expression: SyntaxNode | undefined, hops: number): string {
    if (!expression) return '';
    const node = unwrapped(expression);
    if (node.type === 'identifier') {
      const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
      return origins.get(node.text) ?? (definition ? resolve(definition, hops + 1) : node.text);
    }
    const call = callOf(node);
    if (call) {
      const isLoad = /^(require|import|__import__)$/.test(call.name);
      return isLoad ? moduleName(stringValue(call.args[0]) ?? '') : '';
    }
    const member = memberOf(node);
    const name = member?.name ?? stringValue(node.field('index'));
    const start = name === undefined ? '' : resolve(member?.object ?? node.field('object'), hops);
    return start === '' ? '' : `${start}.${name}`;
  }

  for (const node of code.nodes) {
    if (node.type !== 'shorthand_property_identifier_pattern' || origins.has(node.text)) continue;
    const owner = resolve(node.parent?.parent?.field('value'), 0);
    if (owner !== '') origins.set(node.text, `${owner}.${node.text}`);
  }
  return (node) => resolve(node, 0);
}

function moduleName(module: string): string {
  return module.replace(/^node:/, '').replaceAll('/', '.');
}
