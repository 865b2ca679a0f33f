// The names that a source file offers to other files. Local variables are none of them.
import { posix } from 'node:path';
import { compactText, memberOf } from '../calls';
import type { SyntaxNode } from '../node';
import { isName } from './words';

export interface Declaration {
  name: string;
  /** The class or type that it belongs to, one of the three below, or empty. */
  owner: string;
  path: string;
}

/** Owners that are no name of the code. */
export const MODULE = '<module>';
export const PARAMETER = '<parameter>';
const EXPORT = '<export>';

const DECLARING_TYPE =
  /_(declaration|definition|declarator|item|spec|signature|elem)$|^(enum_\w+|type_alias|function_expression|class)$/;
const VARIABLE_TYPES = new Set(['variable_declarator', 'var_spec', 'const_spec', 'assignment']);
const IGNORED_TYPES = new Set([
  'import_spec',
  'parameter_declaration',
  'type_parameter_declaration',
]);
const FUNCTION_TYPES = [
  'arrow_function',
  'func_literal',
  'function_declaration',
  'function_definition',
  'function_expression',
  'function_item',
  'method_declaration',
  'method_definition',
];
const OWNER_TYPES = [
  'abstract_class_declaration',
  'class',
  'class_declaration',
  'class_definition',
  'enum_declaration',
  'enum_item',
  'impl_item',
  'interface_declaration',
  'struct_item',
  'trait_item',
  'type_alias_declaration',
  'type_spec',
];
const PARAMETER_TYPES = new Set([
  'default_parameter',
  'typed_default_parameter',
  'typed_parameter',
]);
const EXPORT_OBJECTS = new Set(['exports', 'module.exports']);
const INSTANCES = new Set(['this', 'self']);
/** Their file is known by its folder. */
const FOLDER_FILES = new Set(['index', '__init__', 'mod', 'lib']);

export function declarationsIn(path: string, root: SyntaxNode): Declaration[] {
  const found = new Map<string, Declaration>();
  for (const node of root.descendants().filter(isName)) {
    const owner = ownerIfDeclared(node);
    if (owner !== undefined) found.set(`${owner} ${node.text}`, { name: node.text, owner, path });
  }
  return [...found.values()];
}

/** What an import calls this file. */
export function moduleNameOf(path: string): string {
  const { dir, name, ext } = posix.parse(path);
  const isKnownByFolder = ext === '.go' || FOLDER_FILES.has(name);
  return isKnownByFolder && dir !== '' ? posix.basename(dir) : name;
}

function ownerIfDeclared(name: SyntaxNode): string | undefined {
  const { parent } = name;
  if (!parent || IGNORED_TYPES.has(parent.type)) return undefined;
  if (parent.type === 'package_clause') return MODULE;
  if (isParameter(name, parent)) return PARAMETER;
  if (isExported(name, parent)) return EXPORT;
  if (isAssignedMember(name, parent) || isMethodOfObject(name, parent)) return ownerOf(parent);
  if (parent.type === 'enum_body' || parent.type === 'field_definition') return ownerOf(parent);

  const isNamed = name.fieldName === 'name' && DECLARING_TYPE.test(parent.type);
  const isAssigned = name.fieldName === 'left' && parent.type === 'assignment';
  if (!isNamed && !isAssigned) return undefined;
  const isLocal = VARIABLE_TYPES.has(parent.type) && parent.closest(...FUNCTION_TYPES);
  return isLocal ? undefined : ownerOf(parent);
}

/** One that a caller names: a keyword argument of Python, or a destructured option. */
function isParameter(name: SyntaxNode, parent: SyntaxNode): boolean {
  if (parent.type === 'parameters') return parent.parent?.type === 'function_definition';
  if (PARAMETER_TYPES.has(parent.type)) return parent.namedChildren[0] === name;
  const isOption =
    name.type === 'shorthand_property_identifier_pattern' ||
    (parent.type === 'pair_pattern' && name.fieldName === 'key');
  const around = name.closest('formal_parameters', 'statement_block');
  return isOption && around?.type === 'formal_parameters';
}

function isExported(name: SyntaxNode, parent: SyntaxNode): boolean {
  if (parent.type === 'export_specifier') return (parent.field('alias') ?? name) === name;
  if (isAssignedTo(name, parent)) return EXPORT_OBJECTS.has(compactText(memberOf(parent)?.object));

  const object = parent.type === 'pair' && name.fieldName === 'key' ? parent.parent : parent;
  const holder = object?.type === 'object' ? object.parent : undefined;
  return (
    holder?.type === 'export_statement' || EXPORT_OBJECTS.has(compactText(holder?.field('left')))
  );
}

function isAssignedTo(name: SyntaxNode, member: SyntaxNode): boolean {
  const isTarget = member.fieldName === 'left' && member.parent?.type.startsWith('assignment');
  return isTarget === true && memberOf(member) !== undefined && member.children.at(-1) === name;
}

/** `this.size = 0`, or `Cart.prototype.total = function () {}`. */
function isAssignedMember(name: SyntaxNode, member: SyntaxNode): boolean {
  if (!isAssignedTo(name, member)) return false;
  const isOfInstance = INSTANCES.has(compactText(memberOf(member)?.object));
  return isOfInstance || isFunction(member.parent?.field('right'));
}

/** Any other key of an object is data, and to rename it changes what the code returns. */
function isMethodOfObject(name: SyntaxNode, parent: SyntaxNode): boolean {
  return parent.type === 'pair' && name.fieldName === 'key' && isFunction(parent.field('value'));
}

function isFunction(node: SyntaxNode | undefined): boolean {
  return node !== undefined && FUNCTION_TYPES.includes(node.type);
}

function ownerOf(declaration: SyntaxNode): string {
  const around = declaration.closest(...OWNER_TYPES);
  const type = declaration.field('receiver') ?? around?.field('name') ?? around?.field('type');
  const names = type?.descendants().filter(isName) ?? [];
  return (names.find((name) => name.type === 'type_identifier') ?? names[0])?.text ?? '';
}
