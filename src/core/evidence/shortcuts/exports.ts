// The names that a file offers to others.
import { callOf, compactText, stringValue, type SyntaxNode, unwrapped } from '../../syntax';
import { boundName, type Code, FUNCTION_TYPES } from './code';
import { importsOf } from './imports';

/** Stands for names that cannot be known, as behind `export *`. */
export const ANY_NAME = '*';

const COMMONJS_EXPORT = /^(?:module\.)?exports\.([\w$]+)$/;
const PYTHON_SCOPES = [...FUNCTION_TYPES, 'class_definition'];
const GO_DECLARATIONS = [
  'function_declaration',
  'type_spec',
  'type_alias',
  'var_spec',
  'const_spec',
];

export function exportsOf(code: Code): Set<string> {
  if (code.errors.length > 0) return new Set([ANY_NAME]);
  const names = code.nodes.flatMap((node) => {
    if (code.language === 'javascript') return javascriptExports(node);
    if (code.language === 'python') return pythonExports(node);
    return code.language === 'go' ? goExports(node) : rustExports(node);
  });
  if (code.language !== 'python') return new Set(names);
  const imported = importsOf(code).flatMap(({ alias, names }) => [alias ?? [], ...names.values()]);
  return new Set([...names, ...imported.flat()]);
}

function javascriptExports(node: SyntaxNode): string[] {
  if (node.type === 'export_statement') return namesOfExport(node);
  const call = callOf(node);
  if (call && /^(module\.)?exports$/.test(compactText(call.args[0]))) return [ANY_NAME];
  if (node.type !== 'assignment_expression') return [];

  const target = compactText(node.field('left'));
  const value = unwrapped(node.field('right') ?? node);
  if (/^(module\.)?exports\[/.test(target)) return [ANY_NAME];
  if (target !== 'module.exports') return COMMONJS_EXPORT.exec(target)?.slice(1) ?? [];
  if (value.type !== 'object') return [ANY_NAME];
  return value.namedChildren.map((member) => {
    const key = member.field('key') ?? member.field('name') ?? member;
    return stringValue(key) ?? (key.type.endsWith('identifier') ? key.text : ANY_NAME);
  });
}

function namesOfExport(node: SyntaxNode): string[] {
  if (node.children.some(({ type }) => type === '*' || type === '=')) return [ANY_NAME];
  if (node.children.some(({ type }) => type === 'default')) {
    return node.field('value') ? [ANY_NAME] : [];
  }
  const declared = node.field('declaration');
  const inner = declared?.type === 'ambient_declaration' ? declared.namedChildren[0] : declared;
  if (!inner) {
    const specifiers = node.descendants('export_specifier', 'namespace_export');
    return specifiers.flatMap(({ namedChildren }) => namedChildren.at(-1)?.text ?? []);
  }
  const holders = inner.field('name') ? [inner] : inner.namedChildren;
  return holders.flatMap((holder) => holder.field('name')?.text.match(/[\w$]+/g) ?? []);
}

function pythonExports(node: SyntaxNode): string[] {
  if (node.type === 'wildcard_import') return [ANY_NAME];
  if (node.type === 'call' && callOf(node)?.name === 'globals') return [ANY_NAME];
  const name = PYTHON_SCOPES.includes(node.type) ? node.field('name')?.text : boundName(node);
  if (name === undefined || node.closest(...PYTHON_SCOPES)) return [];
  return name === '__getattr__' ? [ANY_NAME] : (name.match(/\w+/g) ?? []);
}

function goExports(node: SyntaxNode): string[] {
  if (!GO_DECLARATIONS.includes(node.type) || node.closest(...FUNCTION_TYPES)) return [];
  return node.fields('name').map(({ text }) => text);
}

function rustExports(node: SyntaxNode): string[] {
  if (node.parent?.parent) return [];
  if (node.type === 'macro_invocation') return [ANY_NAME];
  if (node.children[0]?.type !== 'visibility_modifier') return [];
  if (node.type !== 'use_declaration') return node.fields('name').map(({ text }) => text);
  return node.descendants('identifier', '*').map(({ text }) => text);
}
