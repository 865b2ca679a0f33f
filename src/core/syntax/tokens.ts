import type { SyntaxNode } from './node';

const STRING_TYPES = new Set([
  'string',
  'template_string',
  'string_literal',
  'raw_string_literal',
  'interpreted_string_literal',
]);
const INTERPOLATION_TYPES = new Set([
  'template_substitution',
  'interpolation',
  'string_interpolation',
]);
const STRING_CONTENT = /_fragment$|_content$|^escape_sequence$/;

/** TypeScript's type `string` is a keyword of the same name. */
export function isString(node: SyntaxNode): boolean {
  return node.isNamed && STRING_TYPES.has(node.type);
}

/** What a string literal holds, with escapes as written. Undefined if it is not a constant one. */
export function stringValue(node: SyntaxNode | undefined): string | undefined {
  if (!node || !isString(node)) return undefined;
  if (node.children.some(({ type }) => INTERPOLATION_TYPES.has(type))) return undefined;
  const parts = node.children.filter(({ type }) => STRING_CONTENT.test(type));
  return parts.map(({ text }) => text).join('');
}

/** The words, signs and whole strings of a node, without its comments and spacing. */
export function tokensOf(node: SyntaxNode): SyntaxNode[] {
  if (node.isComment) return [];
  if (node.children.length === 0 || isString(node)) return [node];
  return node.children.flatMap(tokensOf);
}
