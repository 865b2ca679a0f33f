import type { SyntaxNode } from './node';
import { parseSource } from './parse';

export interface JavaClass {
  name: string;
  /** An abstract class or an interface. */
  isAbstract: boolean;
}

const CLASS_TYPES = ['class_declaration', 'record_declaration', 'interface_declaration'];

/** The classes at the top level of a file. `undefined` if it does not parse. */
export async function javaClasses(text: string): Promise<JavaClass[] | undefined> {
  const source = await parseSource('Source.java', text);
  if (source.status !== 'parsed' || source.errors.length > 0) return undefined;
  return source.root.children
    .filter(({ type }) => CLASS_TYPES.includes(type))
    .map((node) => ({ name: node.field('name')?.text ?? '', isAbstract: isAbstract(node) }));
}

function isAbstract(declaration: SyntaxNode): boolean {
  if (declaration.type === 'interface_declaration') return true;
  const modifiers = declaration.children.find(({ type }) => type === 'modifiers');
  return modifiers?.children.some(({ type }) => type === 'abstract') ?? false;
}
