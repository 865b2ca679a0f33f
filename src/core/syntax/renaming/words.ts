// A file as the names and constant strings that a renaming could touch.
import type { SyntaxNode } from '../node';
import { stringValue } from '../tokens';

/** One token, with what it follows. */
export interface Word {
  node: SyntaxNode;
  text: string;
  isName: boolean;
  /** `JSON.` for the `parse` of `JSON.parse`, `KEY` for a key, and empty for a bare name. */
  qualifier: string;
}

/** Qualifies the key of an object, or a keyword argument. */
export const KEY = ':';

const NAME_TYPE = /identifier(_pattern)?$/;
const ACCESS_SIGNS = new Set(['.', '?.', '::']);

export function isName({ type, children }: SyntaxNode): boolean {
  return children.length === 0 && NAME_TYPE.test(type);
}

export function wordsOf(root: SyntaxNode): Word[] {
  const tokens = leavesOf(root);
  return tokens.map((node, index) => ({
    node,
    text: node.text,
    isName: isName(node),
    qualifier: isKey(node) ? KEY : qualifierAt(tokens, index),
  }));
}

/** Equal for the uses of a name that surely mean the same thing, as far as syntax can tell. */
export function useOf({ qualifier, text }: Word): string {
  return qualifier + text;
}

/** A string with code in it is taken apart, since the code may use a name. */
function leavesOf(node: SyntaxNode): SyntaxNode[] {
  if (node.isComment) return [];
  if (node.children.length === 0 || stringValue(node) !== undefined) return [node];
  return node.children.flatMap(leavesOf);
}

function isKey({ parent, fieldName }: SyntaxNode): boolean {
  if (parent?.type === 'pair') return fieldName === 'key';
  return parent?.type === 'keyword_argument' && fieldName === 'name';
}

function qualifierAt(tokens: SyntaxNode[], index: number): string {
  const owner = tokens[index - 2];
  if (!owner || !ACCESS_SIGNS.has(tokens[index - 1]?.text ?? '')) return '';
  if (owner.text !== ')') return `${owner.text}.`;
  // What a call returns is known by the name that is called.
  const argumentsStart = owner.parent?.start;
  let callee = index - 2;
  while (callee > 0 && tokens[callee]?.start !== argumentsStart) callee--;
  return `${tokens[callee - 1]?.text ?? ''}().`;
}
