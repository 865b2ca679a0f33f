import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

export type Grammar = 'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'rust' | 'java';

/** Defined by the build, which copies the WebAssembly files to this folder beside the bundles. */
declare const BUNDLED_GRAMMARS: string | undefined;

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<Grammar, Promise<TreeSitter.Parser>>();

/** Nothing is loaded before its first use, since the runtime alone takes some 30 MiB. */
export function parserFor(grammar: Grammar): Promise<TreeSitter.Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: Grammar): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  const language = await Language.load(await readFile(wasmPath(`tree-sitter-${grammar}.wasm`)));
  return new Parser().setLanguage(language);
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  await treeSitter.Parser.init({ locateFile: wasmPath });
  return treeSitter;
}

function wasmPath(name: string): string {
  return typeof BUNDLED_GRAMMARS === 'string'
    ? join(__dirname, BUNDLED_GRAMMARS, name)
    : join(dirname(require.resolve('@vscode/tree-sitter-wasm')), name);
}
