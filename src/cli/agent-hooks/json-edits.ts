// Adds and removes items in JSON with comments, and leaves every other byte alone. The edits of
// jsonc-parser would format the neighbouring lines too.
import { createScanner, type Node, parseTree, type ParseError } from 'jsonc-parser';
import { syntaxError } from '../jsonc';

const REST_OF_LINE = /^(?:[ \t]*(?:\/\/[^\r\n]*|\/\*(?:(?!\*\/).)*\*\/))*[ \t]*(?=[\r\n])/;
const LINE_COMMENT_AT_END = /\/\/[^\n]*\n[ \t]*$/;
const BREAK_AND_INDENT_AT_END = /(?:\r?\n)?[ \t]*$/;

/** Throws for text that does not parse, naming the line. */
export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  // A space in place of the BOM keeps the offsets true.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors);
  if (!root || errors.length > 0) throw syntaxError(text, errors);
  return root;
}

/** Of two equal keys the last counts, as for `JSON.parse`. */
export function memberOf(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Adds a last item to a list, or with a key, to an object. It is laid out like its neighbours. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const closer = endOf(container) - 1;
  if (last && !text.slice(container.offset, closer).includes('\n')) {
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  }

  const lineBreak = lineBreakOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const newLine = lineBreak + (last ? indentAt(text, last.offset) : outer + step);
  const item = newLine + label + JSON.stringify(value, null, step).replaceAll('\n', newLine);
  if (last) {
    // A comment behind the last item stays on its line.
    const behind = REST_OF_LINE.exec(text.slice(endOf(last)))?.[0] ?? '';
    return splice(text, endOf(last), endOf(last) + behind.length, `,${behind}${item}`);
  }
  const inside = text.slice(container.offset + 1, closer);
  const afterComments = container.offset + 1 + inside.trimEnd().length;
  const closing = text.slice(afterComments, closer).includes('\n') ? '' : lineBreak + outer;
  return splice(text, afterComments, afterComments, item + closing);
}

/** Takes a value out of its list or object, with its key and one comma. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const index = siblings.indexOf(item);
  const previous = siblings[index - 1];
  const before = text.slice(0, item.offset);
  // The break that ends a comment must stay, if more follows on the item's line.
  const endsItsLine = /^,?[ \t]*[\r\n]/.test(text.slice(endOf(item)));
  const needsBreak = !endsItsLine && LINE_COMMENT_AT_END.test(before);
  const start = before.search(needsBreak ? /[ \t]*$/ : BREAK_AND_INDENT_AT_END);

  if (index < siblings.length - 1) {
    return splice(withoutCommaAfter(text, item), start, endOf(item), '');
  }
  const rest = splice(text, start, endOf(item), '');
  if (previous) return withoutCommaAfter(rest, previous);
  const opener = (item.parent?.offset ?? 0) + 1;
  return rest.slice(0, opener) + rest.slice(opener).replace(/^\s*(?=[\]}])/, '');
}

/** Whether this list or object holds nothing but that item: no other, and no comment. */
export function holdsOnly(text: string, container: Node, value: Node): boolean {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const before = text.slice(container.offset + 1, item.offset);
  const after = text.slice(endOf(item), endOf(container) - 1);
  return (before + after).trim() === '';
}

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function withoutCommaAfter(text: string, item: Node): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(item));
  scanner.scan();
  const comma = scanner.getTokenOffset();
  return splice(text, comma, comma + 1, '');
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1);
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
