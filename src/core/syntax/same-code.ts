import { isDeepStrictEqual } from 'node:util';
import { directivesAmong, isSuppression } from './directives';
import { exampleLines } from './examples';
import type { SyntaxNode } from './node';
import { type ParsedSource, parseSource } from './parse';
import { bodiesByOwner } from './python-docstrings';
import { isString } from './tokens';

/** How two versions of a file differ. */
export type CodeDifference =
  /** In nothing but comments, docstrings and spacing. */
  | { type: 'comments' }
  /** The same, but examples in them that a runner executes are among what changed. */
  | { type: 'examples' }
  /** `line` is where the second version first differs. `isForLinters`: only in suppressions. */
  | { type: 'code'; line: number; isForLinters?: true }
  /** There is no grammar for it, or the grammar rejects it. */
  | { type: 'unread' };

interface Shape {
  /** The tree in the order of the text. Line ends and indentation count as far as they change it. */
  parts: { text: string; line: number; isSuppression?: boolean }[];
  examples: string;
}

export async function compareCode(
  path: string,
  one: string,
  other: string,
): Promise<CodeDifference> {
  const before = await shapeOf(path, one);
  const after = before && (await shapeOf(path, other));
  if (!before || !after) return { type: 'unread' };
  // Both end with the close of the root, so neither can be the start of the other.
  const first = after.parts.find(({ text }, at) => text !== before.parts[at]?.text);
  if (!first) return { type: before.examples === after.examples ? 'comments' : 'examples' };
  const isForLinters = isDeepStrictEqual(withoutSuppressions(before), withoutSuppressions(after));
  return { type: 'code', line: first.line, ...(isForLinters && { isForLinters }) };
}

function withoutSuppressions({ parts }: Shape): string[] {
  return parts.filter((part) => !part.isSuppression).map(({ text }) => text);
}

/** True only if two versions of a file surely differ in nothing but comments and spacing. */
export async function isSameCode(path: string, one: string, other: string): Promise<boolean> {
  return (await compareCode(path, one, other)).type === 'comments';
}

async function shapeOf(path: string, text: string): Promise<Shape | undefined> {
  const parsed = await parseSource(path, text.replaceAll('\r\n', '\n'));
  if (parsed.status !== 'parsed' || parsed.errors.length > 0) return undefined;
  const prose = proseOf(parsed);
  const isProse = new Set(prose);
  const directives = new Set(directivesAmong(prose, parsed));
  const parts: Shape['parts'] = [];

  function visit(node: SyntaxNode): void {
    const line = node.startLine;
    if (isProse.has(node)) {
      if (!directives.has(node)) return;
      parts.push({ text: node.text, line, isSuppression: isSuppression(node) });
    } else if (node.parent && (node.children.length === 0 || isString(node))) {
      parts.push({ text: node.text, line });
    } else {
      parts.push({ text: `(${node.type}`, line });
      node.children.forEach(visit);
      parts.push({ text: `${node.type})`, line: node.endLine });
    }
  }

  visit(parsed.root);
  return { parts, examples: exampleLines(prose, parsed.language).join('\n') };
}

/** Comments and docstrings, in the order of the text. */
function proseOf({ language, root }: ParsedSource): SyntaxNode[] {
  const bodies = language === 'python' ? [...bodiesByOwner(root).values()] : [];
  const docstrings = new Set(bodies.flatMap(({ docstring }) => docstring ?? []));
  const isProse = (node: SyntaxNode): boolean => {
    if (node.isComment) return !node.parent?.isComment;
    // An f-string runs code.
    return docstrings.has(node) && node.descendants('interpolation').length === 0;
  };
  return root.descendants().filter(isProse);
}
