import type { SyntaxNode } from './node';
import { tokensOf } from './tokens';

/** An item, field or statement of a Rust file. */
export interface RustItem {
  /** Its kind and name, such as `fn clamp`; for what has no name, its first words. */
  key: string;
  /** Where the item before it ends, so that its comments and attributes are part of it. */
  start: number;
  /** Where its own code starts. */
  codeStart: number;
  end: number;
  /** Without spacing, such as `#[cfg(test)]`. */
  attributes: string[];
  /** What its outermost pairs of braces hold. */
  bodies: RustBlock[];
}

export interface RustBlock {
  start: number;
  end: number;
  items: RustItem[];
}

/** The key of an inner attribute, `#![…]`, which belongs to the block around it. */
export const INNER_ATTRIBUTE = '#!';

const NAMING_KEYWORD = /^(fn|mod|struct|enum|union|trait|type|const|static|macro_rules!)$/;
const OPENING_KEYWORD = /^(impl|let|use)$/;
const TEST_ATTRIBUTE = /^#\[(\w+::)*(test|rstest|test_case|quickcheck|bench)[\](]/;
const TEST_CONDITION = /^#!?\[cfg\((all\(([^()]*(\([^()]*\))?,)*)?(doc)?test[,)]/;
/** Their attributes are their children, where those of other nodes are their siblings. */
const HOLDS_OWN_ATTRIBUTES = /^(match_arm|(shorthand_)?field_initializer)$/;

/** The items of a file, with those that stand in the braces of a macro. */
export function outlineRust(root: SyntaxNode): RustBlock {
  return { start: 0, end: root.end, items: itemsOf(root, root.children, 0) };
}

/** `#[test]` and its kin. */
export function isTestFunction({ attributes }: Pick<RustItem, 'attributes'>): boolean {
  return attributes.some((attribute) => TEST_ATTRIBUTE.test(attribute));
}

/** `#[cfg(test)]` or `#[cfg(all(test, …))]`, also as an inner attribute. */
export function isOnlyForTests({ attributes }: Pick<RustItem, 'attributes'>): boolean {
  return attributes.some((attribute) => TEST_CONDITION.test(attribute));
}

function itemsOf(container: SyntaxNode, children: SyntaxNode[], start: number): RustItem[] {
  const nodes = children.filter((node) => !node.isComment);
  const groups = container.type === 'token_tree' ? groupTokens(nodes) : groupNodes(nodes);
  const items: RustItem[] = [];
  for (const group of groups) items.push(itemOf(group, items.at(-1)?.end ?? start));
  return items;
}

/** Each node with the attributes before it and the comma after it. */
function groupNodes(nodes: SyntaxNode[]): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [];
  for (const node of nodes) {
    const parts = HOLDS_OWN_ATTRIBUTES.test(node.type) ? node.children : [node];
    const code = parts.filter((part) => !part.isComment);
    const group = groups.at(-1);
    if (group && (node.type === ',' || lacksItsItem(group))) group.push(...code);
    else groups.push(code);
  }
  return groups;
}

/** What the grammar rejected after an attribute may be only the first words of the item. */
function lacksItsItem(group: SyntaxNode[]): boolean {
  const isAttribute = (node: SyntaxNode): boolean => node.type === 'attribute_item';
  return group.some(isAttribute) && group.every((node) => isAttribute(node) || node.isError);
}

/** The body of a macro is not parsed, so there an item ends where its punctuation says. */
function groupTokens(tokens: SyntaxNode[]): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [];
  let group: SyntaxNode[] = [];
  tokens.forEach((token, index) => {
    group.push(token);
    if (index < tokens.length - 1 && !isComplete(group, tokens[index + 1])) return;
    groups.push(group);
    group = [];
  });
  return groups;
}

function isComplete(group: SyntaxNode[], next: SyntaxNode | undefined): boolean {
  const last = group.at(-1);
  const isInnerAttribute = group.length === 3 && group[0]?.type === '#' && group[1]?.type === '!';
  if (!last || last.type === ';' || isInnerAttribute) return true;
  if (last.type === ',') return !group.some(isKeywordOfItem);
  return isBraced(last) && !/^([;,.?=]|else)$/.test(next?.type ?? '');
}

function itemOf(group: SyntaxNode[], start: number): RustItem {
  const end = group.at(-1)?.end ?? start;
  const attributes: string[] = [];
  let code = group;
  for (let size = attributeSize(code); size > 0; size = attributeSize(code)) {
    const tokens = code.slice(0, size).flatMap(tokensOf);
    attributes.push(tokens.map(({ text }) => text).join(''));
    code = code.slice(size);
  }
  return {
    key: attributes[0]?.startsWith(INNER_ATTRIBUTE) ? INNER_ATTRIBUTE : keyOf(code),
    start,
    codeStart: (code[0] ?? group[0])?.start ?? start,
    end,
    attributes,
    bodies: code.flatMap(bodiesIn),
  };
}

/** How many of the first nodes make an attribute. */
function attributeSize([first, second]: SyntaxNode[]): number {
  if (first?.type.endsWith('attribute_item')) return 1;
  if (first?.type !== '#') return 0;
  return second?.type === '!' ? 3 : 2;
}

function keyOf(code: SyntaxNode[]): string {
  const tokens = code.flatMap(tokensOf);
  const headerEnd = tokens.findIndex(({ type }) => type === '{' || type === ';' || type === '=');
  const header = headerEnd === -1 ? tokens : tokens.slice(0, headerEnd);
  for (const [index, token] of header.entries()) {
    if (OPENING_KEYWORD.test(token.type)) {
      return wordsOf(header.slice(index));
    }
    const name = header[index + 1];
    const isName = name !== undefined && /identifier$|^metavariable$/.test(name.type);
    if (NAMING_KEYWORD.test(token.type) && isName) return `${token.text} ${name.text}`;
  }
  return wordsOf(header);
}

/** Formatters add and remove commas. */
function wordsOf(tokens: SyntaxNode[]): string {
  const words = tokens.map(({ text }) => text);
  return words.filter((word) => word !== ',').join(' ');
}

function bodiesIn(node: SyntaxNode): RustBlock[] {
  const [open, ...rest] = node.children;
  const close = rest.pop();
  if (!open || !close || !isBraced(node)) return node.children.flatMap(bodiesIn);
  return [{ start: open.end, end: close.start, items: itemsOf(node, rest, open.end) }];
}

function isBraced(node: SyntaxNode): boolean {
  return node.children[0]?.type === '{' && node.children.at(-1)?.type === '}';
}

function isKeywordOfItem({ type }: SyntaxNode): boolean {
  return NAMING_KEYWORD.test(type) || OPENING_KEYWORD.test(type);
}
