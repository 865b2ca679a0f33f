import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Language, Parser } from '@vscode/tree-sitter-wasm';

export type Grammar = 'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'rust' | 'java';

/** Defined by the build, which copies the WebAssembly files to this folder beside the bundles. */
declare const BUNDLED_GRAMMARS: string | undefined;

let runtime: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

/** Nothing is loaded before its first use, since the runtime alone takes some 30 MiB. */
export function parserFor(grammar: Grammar): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  runtime ??= Parser.init({ locateFile: wasmPath });
  await runtime;
  const language = await Language.load(await readFile(wasmPath(`tree-sitter-${grammar}.wasm`)));
  return new Parser().setLanguage(language);
}

function wasmPath(name: string): string {
  return typeof BUNDLED_GRAMMARS === 'string'
    ? join(__dirname, BUNDLED_GRAMMARS, name)
    : join(dirname(require.resolve('@vscode/tree-sitter-wasm')), name);
}
