import type { SyntaxNode } from './node';
import { parseSource } from './parse';
import { stringValue } from './tokens';

/** The strings of each list that a keyword argument or a variable of this name is given. */
export async function pythonListsNamed(name: string, text: string): Promise<string[]> {
  const source = await parseSource('source.py', text);
  if (source.status !== 'parsed') return [];
  return source.root.descendants('keyword_argument', 'assignment').flatMap((node) => {
    const target = node.field('name') ?? node.field('left');
    const value = node.field('value') ?? node.field('right');
    if (target?.text !== name || !value) return [];
    const items = value.descendants('list').flatMap((list) => list.namedChildren);
    return items.flatMap((item) => stringValue(item) ?? []);
  });
}

/** Whether a file imports pytest, or has tests that unittest would not find. */
export async function isWrittenForPytest(text: string): Promise<boolean> {
  const source = await parseSource('source.py', text);
  return source.status === 'parsed' && source.root.children.some(needsPytest);
}

function needsPytest(statement: SyntaxNode): boolean {
  const node = statement.field('definition') ?? statement;
  const name = node.field('name')?.text ?? '';
  switch (node.type) {
    case 'import_statement':
      return node.fields('name').some(({ text }) => text.startsWith('pytest'));
    case 'import_from_statement':
      return node.field('module_name')?.text.startsWith('pytest') ?? false;
    case 'function_definition':
      return name.startsWith('test_');
    case 'class_definition':
      return name.startsWith('Test') && node.field('superclasses') === undefined;
    default:
      return false;
  }
}
