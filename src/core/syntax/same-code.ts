import type { SyntaxNode } from './node';
import { parseSource } from './parse';
import { isString } from './tokens';

/** Comments that a compiler or a test runner reads. */
const DIRECTIVE =
  /^#!|coding[:=]|^\/\/(go:|export |\s*\+build)|#cgo|#include|@ts-|@jsx|<reference|@flow/;

/** True only if two versions of a file surely differ in nothing but comments and spacing. */
export async function isSameCode(path: string, one: string, other: string): Promise<boolean> {
  const shape = await shapeOf(path, one);
  return shape !== undefined && shape === (await shapeOf(path, other));
}

/** The tree as text. Line ends and indentation count as far as they change the tree. */
async function shapeOf(path: string, text: string): Promise<string | undefined> {
  const parsed = await parseSource(path, text.replaceAll('\r\n', '\n'));
  if (parsed.status !== 'parsed' || parsed.errors.length > 0) return undefined;
  const parts: string[] = [];

  function visit(node: SyntaxNode): void {
    if (node.isComment) {
      if (DIRECTIVE.test(node.text)) parts.push(node.text);
    } else if (node.parent && (node.children.length === 0 || isString(node))) {
      parts.push(node.text);
    } else {
      parts.push(`(${node.type}`);
      node.children.forEach(visit);
      parts.push(')');
    }
  }

  visit(parsed.root);
  return JSON.stringify(parts);
}
