import { parseSource } from './parse';

export interface GoFunction {
  name: string;
  isMethod: boolean;
  line: number;
}

export interface GoDeclarations {
  functions: GoFunction[];
  /** False if some of the file did not parse, so that it may declare more. */
  isComplete: boolean;
}

export async function goDeclarations(text: string): Promise<GoDeclarations> {
  const source = await parseSource('source.go', text);
  if (source.status !== 'parsed') return { functions: [], isComplete: false };

  const functions = source.root.children.flatMap((node) => {
    const isMethod = node.type === 'method_declaration';
    if (!isMethod && node.type !== 'function_declaration') return [];
    return [{ name: node.field('name')?.text ?? '', isMethod, line: node.startLine }];
  });
  return { functions, isComplete: source.errors.length === 0 };
}
