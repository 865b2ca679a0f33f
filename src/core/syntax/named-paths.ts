// The files and folders that a piece of code names, and so may load.
import type { SyntaxNode } from './node';
import { parseSource } from './parse';
import { isString } from './tokens';

export interface NamedPaths {
  /** Strings, and the constant pieces of templates, that could be paths or parts of one. */
  literals: string[];
  /** What Python and Go import, with slashes. A relative import starts with a dot. */
  modules: string[];
  /** The patterns of `//go:embed`. */
  embedded: string[];
}

const STRING_PIECE = /_fragment$|_content$/;
const QUOTED_WORD = /["'`]([^\s"'`]+)["'`]/g;
const NOT_A_PATH = /\s|:\/\/|^$/;
const GO_EMBED = /^\/\/go:embed\s+(.*)/;
/** `#[doc = include_str!("../README.md")]` makes documentation of a document. */
const RUST_DOC_ATTRIBUTE = /\bdoc\s*=/;

/** Without a grammar, whatever stands in quotes counts. */
export async function namedPathsIn(path: string, text: string): Promise<NamedPaths> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') {
    const words = [...text.matchAll(QUOTED_WORD)].map(([, word = '']) => word);
    return { literals: words.filter(couldBePath), modules: [], embedded: [] };
  }
  const { root } = parsed;
  const strings = root.descendants().filter((node) => isString(node) && !isDocumentation(node));
  return {
    literals: strings.flatMap(piecesOf).filter(couldBePath),
    modules: [...pythonImports(root), ...goImports(root)],
    embedded: root.descendants('comment').flatMap(embedPatterns),
  };
}

function couldBePath(text: string): boolean {
  return !NOT_A_PATH.test(text);
}

function isDocumentation(node: SyntaxNode): boolean {
  return RUST_DOC_ATTRIBUTE.test(node.closest('attribute')?.text ?? '');
}

function piecesOf({ children }: SyntaxNode): string[] {
  return children.filter(({ type }) => STRING_PIECE.test(type)).map(({ text }) => text);
}

function embedPatterns({ text }: SyntaxNode): string[] {
  const patterns = GO_EMBED.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  return patterns.map((pattern) => pattern.replace(/["`]/g, '').replace(/^all:/, ''));
}

function goImports(root: SyntaxNode): string[] {
  return root.descendants('import_spec').flatMap((spec) => {
    const path = spec.field('path');
    return path ? piecesOf(path) : [];
  });
}

function pythonImports(root: SyntaxNode): string[] {
  return root.descendants('import_statement', 'import_from_statement').flatMap((statement) => {
    const names = statement.fields('name').map((name) => (name.field('name') ?? name).text);
    const from = statement.field('module_name')?.text;
    if (from === undefined) return names.map(pathOfModule);
    const folder = pathOfModule(from);
    return [folder, ...names.map((name) => `${folder}/${name}`)];
  });
}

/** `..a.b` is `./../a/b`. */
function pathOfModule(module: string): string {
  const name = module.replace(/^\.+/, '');
  const dots = module.length - name.length;
  const start = dots > 0 ? `./${'../'.repeat(dots - 1)}` : '';
  return start + name.replaceAll('.', '/');
}
