// Parsed source, as the finders of shortcuts read it.
import { createHash } from 'node:crypto';
import type { Suspect } from '../../domain/shortcuts';
import { compactText, type ParsedSource, parseSource, type SyntaxNode } from '../../syntax';
import { isVitestFlag } from '../../project/roles/in-source-vitest';
import {
  isOnlyForTests,
  isTestFunction,
  outlineRust,
  type RustBlock,
} from '../../syntax/rust-outline';

export interface Code extends ParsedSource {
  path: string;
  /** The named nodes in the order of the text, without the tests that a source file carries. */
  nodes: SyntaxNode[];
  /** The values that are given to each name, functions included. Scopes are not told apart. */
  definitions: Map<string, SyntaxNode[]>;
}

/** One changed source file. A side is absent where the file is. */
export interface CodeChange {
  path: string;
  before?: Code;
  after?: Code;
}

export interface Sighting {
  node: SyntaxNode;
  subject: string;
}

export const FUNCTION_TYPES = [
  'arrow_function',
  'function_expression',
  'function_declaration',
  'method_definition',
  'function_definition',
  'lambda',
  'func_literal',
  'method_declaration',
  'function_item',
];
export const ASSIGNMENT_TYPES = ['assignment', 'assignment_expression', 'assignment_statement'];
const BINDING_TYPES = [
  ...ASSIGNMENT_TYPES,
  'variable_declarator',
  'var_spec',
  'const_spec',
  'short_var_declaration',
  'const_item',
  'static_item',
  'let_declaration',
];
const BLOCK_TYPES = ['statement_block', 'block', 'statement_list', 'else_clause'];
const LONGEST_SUBJECT = 120;

/** Undefined for a language that has no rules here, and for text that cannot be parsed. */
export async function readCode(path: string, text: string): Promise<Code | undefined> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed' || parsed.language === 'java') return undefined;
  const all = parsed.root.descendants().filter(({ isNamed }) => isNamed);
  const tests = inlineTests(parsed, all);
  const nodes = all.filter((node) =>
    tests.every(({ start, end }) => node.start < start || node.end > end),
  );
  return { ...parsed, path, nodes, definitions: definitionsAmong(all) };
}

function inlineTests({ root, language }: ParsedSource, nodes: SyntaxNode[]): Span[] {
  if (language === 'rust') return rustTestItems(outlineRust(root));
  if (language !== 'javascript') return [];
  const flags = nodes.filter((node) => node.type === 'member_expression' && isVitestFlag(node));
  const blocks = flags.flatMap((flag) => flag.closest('if_statement') ?? []);
  return blocks.filter(({ parent }) => parent === root);
}

type Span = Pick<SyntaxNode, 'start' | 'end'>;

/** What stands in a function's body is source, whatever its attribute says. */
function rustTestItems({ items }: RustBlock): Span[] {
  return items.flatMap((item) => {
    if (isOnlyForTests(item) || isTestFunction(item)) return [item];
    return item.key.startsWith('fn ') ? [] : item.bodies.flatMap(rustTestItems);
  });
}

function definitionsAmong(nodes: SyntaxNode[]): Code['definitions'] {
  const definitions: Code['definitions'] = new Map();
  for (const node of nodes) {
    const isFunction = FUNCTION_TYPES.includes(node.type);
    const name = isFunction ? node.field('name')?.text : boundName(node);
    const value = isFunction ? node : assignedValue(node);
    if (name === undefined || !value) continue;
    if (!definitions.has(name)) definitions.set(name, []);
    definitions.get(name)?.push(value);
  }
  return definitions;
}

/** What a declaration or an assignment gives a value to, as it is written. */
export function boundName(node: SyntaxNode): string | undefined {
  if (!BINDING_TYPES.includes(node.type)) return undefined;
  return compactText(node.field('name') ?? node.field('left') ?? node.field('pattern'));
}

export function assignedValue(node: SyntaxNode): SyntaxNode | undefined {
  if (!BINDING_TYPES.includes(node.type)) return undefined;
  return node.field('value') ?? node.field('right');
}

/** The value or function that a name stands for, if the file gives it just one in reach. */
export function definitionOf(node: SyntaxNode, code: Code): SyntaxNode | undefined {
  if (!node.type.endsWith('identifier') || node.fieldName === 'key') return undefined;
  const [only, ...others] = code.definitions.get(node.text) ?? [];
  const isMember = node.fieldName === 'property' || node.fieldName === 'attribute';
  if (!only || others.length > 0) return undefined;
  if (isMember && !FUNCTION_TYPES.includes(only.type)) return undefined;
  return !encloses(only, node) && isVisible(only, node) ? only : undefined;
}

/** Not a local of another function, nor a name that a parameter hides. */
function isVisible(value: SyntaxNode, use: SyntaxNode): boolean {
  // In JavaScript, a bare assignment fills a variable from outside, as set-up hooks do.
  const isLocal = value.parent?.type !== 'assignment_expression';
  const owner = isLocal ? value.closest(...FUNCTION_TYPES) : undefined;
  return (!owner || encloses(owner, use)) && !isParameter(use, use.text);
}

function encloses(outer: SyntaxNode, inner: SyntaxNode): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Of the nearest function around the node. */
export function isParameter(node: SyntaxNode, name: string): boolean {
  const around = node.closest(...FUNCTION_TYPES);
  const parameters = around?.field('parameters') ?? around?.field('parameter');
  return parameters?.descendants('identifier').some(({ text }) => text === name) ?? false;
}

export function functionName(definition: SyntaxNode | undefined): string {
  const holder = definition?.parent;
  const name =
    definition?.field('name')?.text ??
    (holder && (boundName(holder) ?? holder.field('key')?.text ?? holder.field('name')?.text));
  return name?.split('.').at(-1) ?? '';
}

/** The statements of a block, each expression without its semicolon. Anything else is its own. */
export function statementsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  const holdsOthers = BLOCK_TYPES.includes(node.type) || node.type === 'expression_statement';
  return holdsOthers ? node.namedChildren.flatMap(statementsOf) : [node];
}

/** What the change added. Code that it only moved, within a file or between two, is not new. */
export function newlySeen<Seen extends Sighting>(
  changes: readonly CodeChange[],
  find: (code: Code) => Seen[],
): { code: Code; seen: Seen }[] {
  const present = changes.flatMap(({ after: code }) =>
    code ? find(code).map((seen) => ({ code, seen })) : [],
  );
  if (present.length === 0) return [];
  const old = changes.flatMap(({ before }) => (before ? find(before) : []));

  const isOld = (key: (seen: Sighting) => string, seen: Sighting): boolean => {
    const wanted = key(seen);
    const index = old.findIndex((each) => each.subject === seen.subject && key(each) === wanted);
    if (index !== -1) old.splice(index, 1);
    return index !== -1;
  };
  // Those that look exactly as before are paired first, so that the finding points at the new one.
  return present
    .filter(({ seen }) => !isOld(surroundingsOf, seen))
    .filter(({ seen }) => !isOld(({ subject }) => subject, seen));
}

function surroundingsOf({ node }: Sighting): string {
  if (!node.isComment) return compactText(statementAround(node));
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  const before = siblings[index - 1];
  const target = before?.endLine === node.startLine ? before : siblings[index + 1];
  return node.text.trim() + compactText(target);
}

/** The statement or declaration that a node is part of. */
export function statementAround(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  return !parent?.parent || BLOCK_TYPES.includes(parent.type) ? node : statementAround(parent);
}

export function suspectAt(kind: Suspect['kind'], code: Code, seen: Sighting): Suspect {
  return {
    kind,
    file: code.path,
    line: seen.node.startLine,
    subject: seen.subject.slice(0, LONGEST_SUBJECT),
    fingerprint: fingerprintOf(surroundingsOf(seen)),
  };
}

export function fingerprintOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
