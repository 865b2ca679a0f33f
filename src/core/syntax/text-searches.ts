// Finds where a test reads a file and searches its text.
import { wordSet } from '../util/lists';
import { callOf } from './calls';
import type { SyntaxNode } from './node';
import { languageOf, type ParseResult, parseSource } from './parse';
import {
  FUNCTION_TYPES,
  noteBinding,
  READS,
  resultsOf,
  type SearchedFile,
  valueOf,
  Variables,
} from './text-values';
import { isString, tokensOf } from './tokens';

export interface TextSearch {
  /** `unknown`: the code could not be read. */
  file: SearchedFile | 'unknown';
  /** The lines of the statement, from 1. */
  first: number;
  last: number;
  /** It only asks whether the file is there. */
  isOfExistence?: boolean;
}

const MENTIONS_A_READ = new RegExp(String.raw`\b(${[...READS].join('|')}|getsource)\b`);
const MENTIONS_ANOTHER_LOOK = /\b(toString|String)\s*\(|exists|is_?file/;
const ASKS_FOR_EXISTENCE = wordSet('existsSync exists isfile is_file');

const SEARCHES_RECEIVER = wordSet(
  'includes contains match indexOf find count startsWith startswith',
);
const SEARCHES_FIRST_ARGUMENT = wordSet(
  'match doesNotMatch expect test Contains NotContains assertRegex assertNotRegex assertThat',
);
/** Go's assertion libraries take the test first. */
const SEARCHES_SECOND_ARGUMENT = wordSet('assertIn assertNotIn search Contains NotContains');

const COMPARES = wordSet('equal strictEqual is assertEqual');
const EQUALITY = /^(===?|!==?)$/;

const BLOCK_TYPES = wordSet(
  'program module source_file statement_block block statement_list class_body switch_case',
);

export async function findTextSearches(path: string, text: string): Promise<TextSearch[]> {
  const mentionsARead = MENTIONS_A_READ.test(text);
  if (!mentionsARead && !MENTIONS_ANOTHER_LOOK.test(text)) return [];
  const parsed = await parseWithMacrosAsCalls(path, text);
  if (parsed.status === 'no-grammar') return [];
  if (parsed.status === 'too-large') {
    return mentionsARead ? [{ file: 'unknown', first: 1, last: text.split('\n').length }] : [];
  }
  const unreadable = parsed.errors.filter((error) => MENTIONS_A_READ.test(error.text));
  return [...searchesIn(parsed.root), ...unreadable.map((error) => searchAt(error, 'unknown'))];
}

/** The arguments of a Rust macro are bare tokens. Without its `!`, they parse as expressions. */
async function parseWithMacrosAsCalls(path: string, text: string): Promise<ParseResult> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed' || languageOf(path) !== 'rust') return parsed;
  const tokens = tokensOf(parsed.root);
  const characters = text.split('');
  tokens.forEach((token, index) => {
    const followsName = tokens[index - 1]?.type === 'identifier';
    if (token.text === '!' && followsName && tokens[index + 1]?.text === '(') {
      characters[token.start] = ' ';
    }
  });
  return parseSource(path, characters.join(''));
}

function searchesIn(root: SyntaxNode): TextSearch[] {
  const searches: TextSearch[] = [];
  const variables = new Variables(root);

  function visit(node: SyntaxNode): void {
    const isFunction = FUNCTION_TYPES.has(node.type);
    if (isFunction) variables.enter(node);
    searches.push(...filesSearchedBy(node, variables).map((file) => searchAt(node, file)));
    searches.push(...existenceAskedBy(node, variables));
    const call = callOf(node);
    if (call) {
      variables.inHelper(call, (body) => {
        visitHelper(body, node);
      });
    }
    node.children.forEach(visit);
    noteBinding(node, variables);
    if (isFunction) variables.leave();
  }

  /** A helper that answers with what it found makes a search of its call. */
  function visitHelper(body: SyntaxNode, call: SyntaxNode): void {
    visit(body);
    const files = resultsOf(body).flatMap((result) => filesSearchedBy(result, variables));
    searches.push(...files.map((file) => searchAt(call, file)));
  }

  visit(root);
  return [...new Map(searches.map((search) => [JSON.stringify(search), search])).values()];
}

function filesSearchedBy(node: SyntaxNode, variables: Variables): SearchedFile[] {
  return subjectsSearchedBy(node).flatMap((subject) => {
    const value = valueOf(subject, variables);
    return value?.holds === 'text' ? [value.file] : [];
  });
}

function existenceAskedBy(node: SyntaxNode, variables: Variables): TextSearch[] {
  const call = callOf(node);
  if (!call || !ASKS_FOR_EXISTENCE.has(call.name)) return [];
  const value = valueOf(call.args[0] ?? call.receiver, variables);
  if (value?.holds !== 'path' || value.file === 'module') return [];
  return [{ ...searchAt(node, value.file), isOfExistence: true }];
}

function subjectsSearchedBy(node: SyntaxNode): (SyntaxNode | undefined)[] {
  if (node.children.some(({ type }) => EQUALITY.test(type))) {
    return besideString(node.namedChildren);
  }
  if (node.type === 'comparison_operator') {
    const isMembership = node.children.some(({ type }) => type === 'in' || type === 'not in');
    return isMembership ? [node.namedChildren.at(-1)] : [];
  }
  const call = callOf(node);
  if (!call) return [];
  const subjects: (SyntaxNode | undefined)[] = [];
  if (SEARCHES_RECEIVER.has(call.name)) subjects.push(call.receiver);
  if (SEARCHES_FIRST_ARGUMENT.has(call.name)) subjects.push(call.args[0]);
  if (SEARCHES_SECOND_ARGUMENT.has(call.name)) subjects.push(call.args[1]);
  if (COMPARES.has(call.name)) subjects.push(...besideString(call.args.slice(0, 2)));
  return subjects;
}

/** Source that is compared with anything else may be what a generator is expected to give. */
function besideString(sides: SyntaxNode[]): SyntaxNode[] {
  return sides.some(isString) ? sides : [];
}

/** A search in the condition of an `if` spans its branches, where Go reports the failure. */
function searchAt(node: SyntaxNode, file: TextSearch['file']): TextSearch {
  const holdsStatements = ({ type }: SyntaxNode): boolean =>
    BLOCK_TYPES.has(type) || FUNCTION_TYPES.has(type);
  let statement = node;
  while (statement.parent && !holdsStatements(statement.parent)) statement = statement.parent;
  return { file, first: statement.startLine, last: statement.endLine };
}
