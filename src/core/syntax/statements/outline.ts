// A file as a list of statements and functions, in which comments and spacing leave no trace.
import type { SyntaxNode } from '../node';
import { type Language, parseSource } from '../parse';
import { isString, tokensOf } from '../tokens';
import type { Dialect, Spot } from './dialect';
import { go } from './go';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';

const DIALECTS: Partial<Record<Language, Dialect>> = { javascript, python, go, rust };
/** These only declare types, so nothing in them ever runs. */
const DECLARATIONS = /\.(d\.[cm]?ts|pyi)$/;
/** The fields that tell one case or branch from the next. */
const LABELS = ['value', 'pattern', 'condition'];

/** A statement, a named function, or the file itself. */
export interface Part {
  node: SyntaxNode;
  parent?: Part;
  depth: number;
  /** The way from its parent to its block, such as `consequence`. */
  branch: string;
  /** Its own words and signs, without those of the parts in it. */
  tokens: string[];
  blocks: SyntaxNode[];
  /** The block of its parent that it stands in. */
  block?: SyntaxNode;
  isStatement: boolean;
  /** It is, or lies in, a test that the source carries. */
  isInlineTest?: boolean;
  /** Only a function has one. */
  name?: string;
  /** The names of the classes and functions around it, and its own. */
  scope: string[];
}

export interface Outline {
  path: string;
  dialect: Dialect;
  file: Part;
  /** In the order of the text. */
  parts: Part[];
  directives: string[];
}

/** Undefined for a file that takes no marks. */
export async function outlineStatements(path: string, text: string): Promise<Outline | undefined> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed' || parsed.root.isError) return undefined;
  const dialect = DIALECTS[parsed.language];
  if (!dialect) return undefined;

  const { root } = parsed;
  const file = {
    node: root,
    depth: 0,
    branch: '',
    tokens: [],
    blocks: [root],
    isStatement: false,
    scope: [],
  };
  const outline: Outline = { path, dialect, file, parts: [], directives: [] };
  for (const child of root.children) visit(child, { outline, part: file, block: root, scope: [] });
  return outline;
}

interface Position {
  outline: Outline;
  part: Part;
  block?: SyntaxNode;
  scope: string[];
}

function visit(node: SyntaxNode, outer: Position): void {
  const { dialect, directives } = outer.outline;
  if (node.isComment) {
    if (dialect.isDirective(node)) directives.push(node.text.trimEnd());
    return;
  }
  if (dialect.isNoCode(node) || isSeparator(node)) return;

  const position = enter(node, outer);
  if (node.children.length === 0 || isString(node)) {
    position.part.tokens.push(node.text.replaceAll('\r\n', '\n'));
  } else {
    for (const child of node.children) visit(child, position);
  }
}

function enter(node: SyntaxNode, outer: Position): Position {
  const { outline } = outer;
  const { dialect } = outline;
  const functionName = dialect.functionName(node);
  const ownName = functionName ?? dialect.scopeName(node);
  const scope = ownName === undefined ? outer.scope : [...outer.scope, ownName];
  const isStatement = dialect.isStatement(node);

  let { part, block } = outer;
  if (isStatement || functionName !== undefined) {
    part = {
      node,
      parent: part,
      depth: part.depth + 1,
      branch: branchTo(node.parent, part),
      tokens: [],
      blocks: [],
      block,
      isStatement,
      isInlineTest: part.isInlineTest === true || dialect.isInlineTest(node),
      name: functionName === undefined ? undefined : scope.join('.'),
      scope,
    };
    outline.parts.push(part);
    block = undefined;
  }
  if (dialect.isBlock(node)) {
    part.blocks.push(node);
    block = node;
  }
  return { outline, part, block, scope };
}

/** Line ends, and a statement's semicolon, which formatters add and remove. */
function isSeparator(node: SyntaxNode): boolean {
  if (node.isNamed) return node.type === 'line_continuation';
  return node.text.trim() === '' || (node.type === ';' && node.parent?.children.at(-1) === node);
}

function branchTo(block: SyntaxNode | undefined, part: Part): string {
  const steps: string[] = [];
  for (let node = block; node && node !== part.node; node = node.parent) {
    const label = node.children.find(({ fieldName }) => LABELS.includes(fieldName ?? ''));
    const isCase = /case$|_arm$|^elif/.test(node.type);
    steps.push(node.fieldName ?? node.type, isCase && label ? wordsOf(label) : '');
  }
  return steps.join(' ');
}

export function wordsOf(node: SyntaxNode): string {
  return tokensOf(node)
    .map(({ text }) => text)
    .join(' ');
}

/** Equal for the same code in the same place. */
export function signatureOf({ scope, depth, branch, tokens }: Part): string {
  return JSON.stringify([scope, depth, branch, tokens]);
}

/** The spot whose mark tells that a statement has run, or that a function was entered. */
export function spotOfPart(outline: Outline, part: Part): Spot | undefined {
  const body = part.name === undefined ? undefined : part.node.field('body');
  return body ? spotInside(outline, body) : spotOfDefinition(outline, part);
}

/** For a function, that is the statement that defines it. */
export function spotOfDefinition(outline: Outline, part: Part): Spot | undefined {
  if (!part.isStatement) return part.parent && spotOfDefinition(outline, part.parent);
  return isOpen(outline, part.node) ? outline.dialect.spotOf(part.node) : undefined;
}

export function spotInside(outline: Outline, block: SyntaxNode): Spot | undefined {
  return isOpen(outline, block) ? outline.dialect.spotInside(block) : undefined;
}

function isOpen({ path }: Outline, node: SyntaxNode): boolean {
  return !DECLARATIONS.test(path) && !node.isError && !node.closest('ERROR');
}
