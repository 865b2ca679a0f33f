import type { SyntaxNode } from '../node';
import { isOnlyForTests, isTestFunction } from '../rust-outline';
import { around, type Dialect, type MarkLog, startOfBlock } from './dialect';

const CONTEXTS = [
  'function_item',
  'closure_expression',
  'const_item',
  'static_item',
  'const_block',
  'enum_item',
  'array_type',
  'type_arguments',
];
const INLINED =
  /^(macro_(definition|invocation)|expression_statement|(const|static|function)_item)$/;
const COLLECTION =
  /^(String|OsString|PathBuf|Duration|Cow|Vec|VecDeque|BinaryHeap|(Hash|BTree)(Map|Set))$/;
const PRIMITIVES: Record<string, string> = { bool: 'false', char: "'\\0'", f32: '0.0', f64: '0.0' };

export const rust: Dialect = {
  runsHeaders: false,
  isNoCode: ({ type }) => type === 'empty_statement',
  isDirective: () => false,
  isInlineTest,
  isBlock: ({ type }) => type === 'block',

  isStatement(node) {
    const isListed = node.parent?.type === 'source_file' || node.parent?.type === 'block';
    return (isListed && node.isNamed && node.type !== 'label') || isLoneBranch(node);
  },

  functionName: (node) => (node.type === 'function_item' ? node.field('name')?.text : undefined),

  scopeName(node) {
    if (node.type === 'impl_item') return baseNameOf(node.field('type'));
    return /^(mod|trait)_item$/.test(node.type) ? node.field('name')?.text : undefined;
  },

  spotOf(statement) {
    if (!runsAtRunTime(statement)) return undefined;
    return { how: isLoneBranch(statement) ? 'around' : 'before', node: statement };
  },

  isInlined(statement) {
    if (INLINED.test(statement.type) || statement.closest(...CONTEXTS)) return true;
    // The functions of an `impl` or a module are parts of their own.
    const items = statement.field('body')?.namedChildren ?? [];
    return items.some(({ type }) => type !== 'function_item' && INLINED.test(type));
  },

  spotInside: (block) => (runsAtRunTime(block) ? { how: 'inside', node: block } : undefined),

  mark({ how, node }, mark, log) {
    const code = markFor(mark, log);
    if (how === 'around') return around(node, `{ ${code} `, ' }');
    return [{ at: how === 'inside' ? startOfBlock(node) : startWithAttributes(node), text: code }];
  },

  markSupport: () => [],

  empty(definition) {
    const body = definition.field('body');
    if (!body || body.namedChildren.length === 0) return 'needless';
    const type = definition.field('return_type');
    const value = type ? defaultOf(type) : '()';
    if (value === undefined) return 'no-default';
    if (isConstant(definition) && value.includes('Default')) return 'no-default';
    return [{ at: startOfBlock(body), text: `if true { return ${value}; }` }];
  },

  emptySupport: () => [],
};

/** The value of a match arm, or an `else if`. */
function isLoneBranch({ parent, type, fieldName }: SyntaxNode): boolean {
  if (parent?.type === 'else_clause') return type === 'if_expression';
  return parent?.type === 'match_arm' && fieldName === 'value' && type !== 'block';
}

function runsAtRunTime(node: SyntaxNode): boolean {
  const context = node.closest(...CONTEXTS);
  if (context?.type === 'function_item') return !isConstant(context);
  return context?.type === 'closure_expression';
}

function isConstant(definition: SyntaxNode): boolean {
  const modifiers = definition.children.find(({ type }) => type === 'function_modifiers');
  return modifiers?.children.some(({ type }) => type === 'const') ?? false;
}

/** A node with the attributes that stand before it. For an attribute, the item that it is on. */
function withAttributes(node: SyntaxNode): SyntaxNode[] {
  const siblings = node.parent?.namedChildren ?? [node];
  let first = siblings.indexOf(node);
  let last = first;
  while (siblings[first - 1]?.type === 'attribute_item') first--;
  while (siblings[last]?.type === 'attribute_item') last++;
  return siblings.slice(first, last + 1);
}

function startWithAttributes(statement: SyntaxNode): number {
  return (withAttributes(statement)[0] ?? statement).start;
}

function isInlineTest(node: SyntaxNode): boolean {
  if (!/_item$|^use_declaration$/.test(node.type)) return false;
  const attributes = withAttributes(node)
    .filter(({ type }) => type === 'attribute_item')
    .map(({ text }) => text.replace(/\s/g, ''));
  return isTestFunction({ attributes }) || isOnlyForTests({ attributes });
}

function baseNameOf(type: SyntaxNode | undefined): string | undefined {
  if (type?.type === 'generic_type') return baseNameOf(type.field('type'));
  return type?.type === 'scoped_type_identifier' ? type.field('name')?.text : type?.text;
}

/** Undefined unless the type surely has one: a value that does not compile spoils the whole run. */
export function defaultOf(type: SyntaxNode): string | undefined {
  if (type.type === 'unit_type') return '()';
  if (type.type === 'primitive_type') return PRIMITIVES[type.text] ?? '0';
  if (type.type === 'reference_type') {
    const target = type.field('type');
    const isSlice = target?.type === 'array_type' && !target.field('length');
    return isSlice || target?.text === 'str' ? 'Default::default()' : undefined;
  }
  if (type.type === 'tuple_type') {
    const values = type.namedChildren.map(defaultOf);
    return values.includes(undefined) ? undefined : `(${values.join(', ')},)`;
  }

  const name = baseNameOf(type) ?? '';
  if (name === 'Option') return 'None';
  if (name !== 'Result') return COLLECTION.test(name) ? 'Default::default()' : undefined;
  const success = type
    .field('type_arguments')
    ?.namedChildren.find((node) => node.type !== 'lifetime');
  const value = success ? defaultOf(success) : '()';
  return value && `Ok(${value})`;
}

/**
 * It needs nothing from around it, so it works in any module, and under `no_std`. The attribute
 * keeps the compiler from suggesting `use`, which would be an error under `deny(warnings)`.
 */
function markFor(mark: number, { log, file }: MarkLog): string {
  const atomic = 'proofloop::sync::atomic';
  return [
    '{ #[cfg(all())] extern crate std as proofloop;',
    `static SEEN: ${atomic}::AtomicBool = ${atomic}::AtomicBool::new(false);`,
    `if !SEEN.swap(true, ${atomic}::Ordering::Relaxed) {`,
    `let proofloop_log = proofloop::fs::OpenOptions::new().append(true).open(${JSON.stringify(log)});`,
    `proofloop::io::Write::write_all(&mut proofloop_log.unwrap(), b"${file} ${mark} \\n").unwrap();`,
    '} };',
  ].join(' ');
}
