import { posix } from 'node:path';
import type { Tree, TreeCursor } from '@vscode/tree-sitter-wasm';
import { type Grammar, parserFor } from './grammars';
import { SyntaxNode } from './node';

/** TypeScript and JSX count as `javascript`: their trees have the same node types, and more. */
export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java';

export interface ParsedSource {
  status: 'parsed';
  language: Language;
  root: SyntaxNode;
  /**
   * The places that the grammar rejected. It rejects some valid code too, so distrust what lies in
   * or around them (`SyntaxNode.hasError`), and not the whole file.
   */
  errors: SyntaxNode[];
}

/** `too-large` is code that we cannot see into: too long, too deeply nested or too tangled. */
export type ParseResult = ParsedSource | { status: 'no-grammar' } | { status: 'too-large' };

const MAX_LENGTH = 1_000_000;
/** Readers may recurse over a tree of this depth. */
const MAX_DEPTH = 1_000;
/** Recovery from errors can take very long. Steps are counted, as time would vary by machine. */
const MAX_PROGRESS_STEPS = 50_000;

interface FileType {
  language: Language;
  extensions: string[];
  grammar: Grammar;
  /** Tried when the first grammar finds errors. */
  fallback?: Grammar;
}

const FILE_TYPES: FileType[] = [
  // The grammar of TSX reads most of Flow's annotations.
  {
    language: 'javascript',
    extensions: ['.js', '.cjs', '.mjs', '.jsx'],
    grammar: 'javascript',
    fallback: 'tsx',
  },
  { language: 'javascript', extensions: ['.ts', '.cts', '.mts'], grammar: 'typescript' },
  { language: 'javascript', extensions: ['.tsx'], grammar: 'tsx' },
  { language: 'python', extensions: ['.py', '.pyi'], grammar: 'python' },
  { language: 'go', extensions: ['.go'], grammar: 'go' },
  { language: 'rust', extensions: ['.rs'], grammar: 'rust' },
  { language: 'java', extensions: ['.java'], grammar: 'java' },
];

/** Several readers ask for the same text in a row. The garbage collector may take the trees. */
let recent: { fileType: FileType; text: string; result: WeakRef<ParseResult> }[] = [];
const MAX_RECENT = 4;

export function languageOf(path: string): Language | undefined {
  return fileTypeOf(path)?.language;
}

/** The path only chooses the grammar. */
export async function parseSource(path: string, text: string): Promise<ParseResult> {
  const fileType = fileTypeOf(path);
  if (!fileType) return { status: 'no-grammar' };
  if (text.length > MAX_LENGTH) return { status: 'too-large' };

  const earlier = recent.find((entry) => entry.fileType === fileType && entry.text === text);
  const known = earlier?.result.deref();
  if (known) return known;
  const result = await parseAs(fileType, text);
  recent = [{ fileType, text, result: new WeakRef(result) }, ...recent.slice(0, MAX_RECENT - 1)];
  return result;
}

/** Whether its grammar finds no error. It copies no tree, so it is much quicker than parsing. */
export async function isAccepted(path: string, text: string): Promise<boolean> {
  const fileType = fileTypeOf(path);
  if (!fileType || text.length > MAX_LENGTH) return false;
  for (const grammar of [fileType.grammar, fileType.fallback]) {
    const tree = grammar && (await treeOf(grammar, text));
    const hasError = tree?.rootNode.hasError ?? true;
    tree?.delete();
    if (!hasError) return true;
  }
  return false;
}

async function parseAs(
  { language, grammar, fallback }: FileType,
  text: string,
): Promise<ParseResult> {
  const first = await parseWith(grammar, language, text);
  if (!fallback || first.status !== 'parsed' || first.errors.length === 0) return first;
  const second = await parseWith(fallback, language, text);
  const isBetter = second.status === 'parsed' && second.errors.length < first.errors.length;
  return isBetter ? second : first;
}

function fileTypeOf(path: string): FileType | undefined {
  const extension = posix.extname(path);
  return FILE_TYPES.find(({ extensions }) => extensions.includes(extension));
}

/** Null if the parser gave up. */
async function treeOf(grammar: Grammar, text: string): Promise<Tree | null> {
  const parser = await parserFor(grammar);
  let steps = 0;
  const shouldGiveUp = (): boolean => {
    steps += 1;
    return steps > MAX_PROGRESS_STEPS;
  };
  // A parser that gave up would otherwise resume the earlier text.
  parser.reset();
  return parser.parse(text, null, { progressCallback: shouldGiveUp });
}

async function parseWith(grammar: Grammar, language: Language, text: string): Promise<ParseResult> {
  const tree = await treeOf(grammar, text);
  if (!tree) return { status: 'too-large' };

  const cursor = tree.walk();
  try {
    const copy = copyTree(cursor, text);
    return copy ? { status: 'parsed', language, ...copy } : { status: 'too-large' };
  } finally {
    // Both are WebAssembly memory, which no garbage collector frees.
    cursor.delete();
    tree.delete();
  }
}

function copyTree(
  cursor: TreeCursor,
  text: string,
): Pick<ParsedSource, 'root' | 'errors'> | undefined {
  const errors: SyntaxNode[] = [];
  let isTooDeep = false;

  function copy(parent: SyntaxNode | undefined, depth: number): SyntaxNode {
    const node = new SyntaxNode(cursor, text, parent);
    if (node.isError) errors.push(node);
    isTooDeep ||= depth > MAX_DEPTH;
    if (isTooDeep || !cursor.gotoFirstChild()) return node;
    do {
      node.children.push(copy(node, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  }

  const root = copy(undefined, 0);
  return isTooDeep ? undefined : { root, errors };
}
