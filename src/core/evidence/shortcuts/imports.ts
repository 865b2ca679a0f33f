// What a file imports, and under which names.
import { callOf, compactText, memberOf, stringValue, type SyntaxNode } from '../../syntax';
import type { Code } from './code';

export interface Import {
  node: SyntaxNode;
  /** As it is written: `../a`, `.a.b`, `example.com/a` or `crate::a`. */
  module: string;
  /** The name that the whole module goes by here. */
  alias?: string;
  /** The names that are taken from it, each with the name that it has here. */
  names: Map<string, string>;
}

const LOADERS = ['require', 'import', 'import_module', '__import__'];

export function importsOf(code: Code): Import[] {
  return code.nodes.flatMap((node): Import[] => {
    switch (node.type) {
      case 'import_statement':
        return code.language === 'python' ? pythonImports(node) : javascriptImport(node);
      case 'export_statement':
        return javascriptImport(node);
      case 'import_from_statement':
        return pythonImportFrom(node);
      case 'import_spec':
        return goImport(node);
      case 'call':
      case 'call_expression':
        return loadingCall(node);
      default:
        return [];
    }
  });
}

function javascriptImport(node: SyntaxNode): Import[] {
  const module = stringValue(node.field('source'));
  if (module === undefined) return [];
  const specifiers = node.descendants('import_specifier', 'export_specifier');
  const whole = node
    .descendants('identifier')
    .find(({ parent }) => parent?.type === 'import_clause' || parent?.type === 'namespace_import');
  return [{ node, module, alias: whole?.text, names: new Map(specifiers.map(nameAndAlias)) }];
}

function nameAndAlias(node: SyntaxNode): [string, string] {
  const name = (node.field('name') ?? node).text;
  return [name, node.field('alias')?.text ?? name];
}

function pythonImports(node: SyntaxNode): Import[] {
  const modules = node.fields('name').map(nameAndAlias);
  return modules.map(([module, alias]) => ({ node, module, alias, names: new Map() }));
}

function pythonImportFrom(node: SyntaxNode): Import[] {
  const module = compactText(node.field('module_name'));
  return [{ node, module, names: new Map(node.fields('name').map(nameAndAlias)) }];
}

function goImport(node: SyntaxNode): Import[] {
  const module = stringValue(node.field('path')) ?? '';
  const alias =
    node.field('name')?.text ??
    module
      .replace(/\/v\d+$/, '')
      .split('/')
      .at(-1);
  return [{ node, module, alias, names: new Map() }];
}

function loadingCall(node: SyntaxNode): Import[] {
  const call = callOf(node);
  const module = call && LOADERS.includes(call.name) ? stringValue(call.args[0]) : undefined;
  if (module === undefined) return [];
  const holder = node.parent?.type === 'await_expression' ? node.parent.parent : node.parent;
  const member = holder && memberOf(holder);
  if (member) {
    const local = holder.parent?.field('name')?.text ?? member.name;
    return [{ node, module, names: new Map([[member.name, local]]) }];
  }

  const target = holder?.field('name') ?? holder?.field('left');
  if (target?.type !== 'object_pattern') {
    return [{ node, module, alias: target && compactText(target), names: new Map() }];
  }
  // One with a default is there whether or not the module has it.
  const names = target.namedChildren.flatMap((part): [string, string][] => {
    if (part.type === 'shorthand_property_identifier_pattern') return [[part.text, part.text]];
    const [key, value] = [part.field('key'), part.field('value')];
    return key && value?.type === 'identifier' ? [[key.text, value.text]] : [];
  });
  return [{ node, module, names: new Map(names) }];
}
