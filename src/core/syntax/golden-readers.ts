import { posix } from 'node:path';
import type { TestEdits } from '../domain/test-edits';
import type { SyntaxNode } from './node';
import { languageOf, parseSource } from './parse';
import { declarationOf, outlineTests } from './test-outline';
import { isString, tokensOf } from './tokens';

/** A word of its path that marks a file as expected output. */
const GOLDEN_WORD =
  /(?<![a-z])(goldens?|expected|want|snapshots?|approved|std(out|err)|out)(?![a-z])/i;
const DEFINITION_TYPES = [
  'function_declaration',
  'function_definition',
  'function_item',
  'variable_declarator',
  'var_spec',
  'const_spec',
  'const_item',
];

/** For a file of the test side. */
export function isGoldenFile(path: string): boolean {
  return languageOf(path) === undefined && GOLDEN_WORD.test(path);
}

/** The tests that name one of these files, or build its name, themselves or through a helper. */
export async function findFileReaders(
  path: string,
  text: string,
  goldenFiles: string[],
): Promise<TestEdits['goldenReaders']> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') return [];
  const definitions = new Map(
    parsed.root
      .descendants(...DEFINITION_TYPES, 'assignment')
      .filter((node) => !node.closest(...DEFINITION_TYPES, 'arrow_function'))
      .map((node) => [(node.field('name') ?? node.field('left'))?.text, node]),
  );
  return outlineTests(parsed).flatMap((test) => {
    const tokens = tokensInReach(test.node, definitions);
    const strings = tokens.filter(isString).map((token) => token.text);
    const usesHelper = tokens.some(
      (token) => !isString(token) && /golden|goldie/i.test(token.text),
    );
    const named = goldenFiles.filter((file) => strings.some((string) => spells(string, file)));
    const namesAnother = strings.some((string) => /\w\.golden\b/.test(string));
    const files = named.length === 0 && usesHelper && !namesAnother ? goldenFiles : named;
    return files.length > 0 ? [{ test: declarationOf(path, test), files }] : [];
  });
}

function tokensInReach(
  start: SyntaxNode,
  definitions: Map<string | undefined, SyntaxNode>,
): SyntaxNode[] {
  const reached = new Set([start]);
  for (const node of reached) {
    for (const name of node.descendants('identifier')) {
      reached.add(definitions.get(name.text) ?? start);
    }
  }
  return [...reached].flatMap(tokensOf);
}

/** Its whole name, or the part that marks it beside a gap: `%s.golden`, `"expected/" + name`. */
function spells(literal: string, file: string): boolean {
  if (literal.includes(posix.basename(file))) return true;
  const [word = ''] = GOLDEN_WORD.exec(file) ?? [];
  const gap = String.raw`["'\`}*]|%[sv]`;
  const asEnding = new RegExp(String.raw`(${gap})[._-]${word}(\.\w+)?["'\`]`);
  const asFolder = new RegExp(String.raw`["'\`/]${word}/?(${gap}|\$?\{)`);
  const isFolder = posix.dirname(file).split('/').includes(word);
  return (isFolder ? asFolder : asEnding).test(literal);
}
