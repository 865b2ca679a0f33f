// Imports of single names, which follow a name to the file that it has moved to.
import { loadsModule, unwrap } from '../javascript-references';
import type { SyntaxNode } from '../node';

export interface ImportedItem {
  node: SyntaxNode;
  /** The name as its module has it. */
  name: SyntaxNode;
}

/** `import {a} from 'm'`, `const {a} = require('m')`, `from m import a` or `use m::{a}`. */
export interface NamedImport {
  statement: SyntaxNode;
  module: SyntaxNode;
  items: ImportedItem[];
  /** Stands between a name and its alias. */
  aliasSign: string;
}

type Parts = Omit<NamedImport, 'statement' | 'items' | 'module'> & {
  module: SyntaxNode | undefined;
  items: SyntaxNode[];
};

const READERS: Record<string, (statement: SyntaxNode) => Parts | undefined> = {
  import_statement: (statement) => ({
    module: statement.field('source'),
    items: statement.descendants('import_specifier'),
    aliasSign: ' as ',
  }),
  lexical_declaration: destructuredRequire,
  variable_declaration: destructuredRequire,
  import_from_statement: (statement) => ({
    module: statement.field('module_name'),
    items: statement.fields('name'),
    aliasSign: ' as ',
  }),
  use_declaration: rustUse,
};

export function namedImportsIn(root: SyntaxNode): NamedImport[] {
  return root.descendants(...Object.keys(READERS)).flatMap((statement) => {
    const parts = READERS[statement.type]?.(statement);
    if (!parts?.module || parts.items.length === 0) return [];
    const items = parts.items.map((node) => ({ node, name: firstToken(node) }));
    return [{ statement, module: parts.module, items, aliasSign: parts.aliasSign }];
  });
}

function destructuredRequire({ namedChildren }: SyntaxNode): Parts | undefined {
  const [declarator, ...others] = namedChildren;
  const pattern = declarator?.field('name');
  const value = declarator?.field('value');
  if (others.length > 0 || pattern?.type !== 'object_pattern' || !value) return undefined;
  const call = unwrap(value);
  if (!loadsModule(call)) return undefined;
  const module = call.field('arguments')?.namedChildren[0];
  return { module, items: pattern.namedChildren, aliasSign: ': ' };
}

function rustUse(statement: SyntaxNode): Parts | undefined {
  const argument = statement.field('argument');
  const name = argument?.type === 'scoped_identifier' ? argument.field('name') : undefined;
  const items = name ? [name] : argument?.field('list')?.namedChildren;
  return items && { module: argument?.field('path'), items, aliasSign: ' as ' };
}

/** TypeScript's `type` before a name is a keyword, and not named. */
function firstToken(node: SyntaxNode): SyntaxNode {
  const [first] = node.namedChildren;
  return first ? firstToken(first) : node;
}
