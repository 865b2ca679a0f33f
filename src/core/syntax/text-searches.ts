// Finds where a test reads a file and searches its text. Text that passes through any other
// function is that function's input, as it is to a parser, and is followed no further.
import { type Call, callOf, compactText, memberOf, unwrapped } from './calls';
import type { SyntaxNode } from './node';
import { languageOf, type ParseResult, parseSource } from './parse';
import { isString, stringValue, tokensOf } from './tokens';

/** A path as the test spells it, from some folder; or the file of a module that it loaded. */
export type SearchedFile = { path: string } | 'module';

export interface TextSearch {
  /** `unknown`: the code could not be read. */
  file: SearchedFile | 'unknown';
  /** The lines of the statement, from 1. */
  first: number;
  last: number;
}

/** What an expression is known to hold: a file's path, or its text. */
interface Value {
  holds: 'path' | 'text';
  file: SearchedFile;
}

const names = (list: string): Set<string> => new Set(list.split(' '));

const READS = names(
  'readFile readFileSync open read_text ReadFile read_to_string readString readAllBytes include_str',
);
const MENTIONS_A_READ = new RegExp(String.raw`\b(${[...READS].join('|')}|getsource)\b`);
const JOINS = names('join Join joinpath resolve Path of get new from concat');
const KEEPS_RECEIVER = names('read toString unwrap expect decode trim strip absolute');
const KEEPS_ARGUMENT = names('string String str URL fileURLToPath abspath realpath normalize');
const GIVES_A_FOLDER = names('dirname cwd getcwd');
const FOLDER_MEMBERS = names('parent parents dirname url');
const PROJECT_FOLDER = /^(__dirname$|__file__$|root|ROOT)/;

const SEARCHES_RECEIVER = names('includes contains match indexOf find count startsWith startswith');
const SEARCHES_FIRST_ARGUMENT = names(
  'match doesNotMatch expect test Contains NotContains assertRegex assertNotRegex assertThat',
);
/** Go's assertion libraries take the test first. */
const SEARCHES_SECOND_ARGUMENT = names('assertIn assertNotIn search Contains NotContains');

const FUNCTION_TYPES = names(
  'arrow_function function_expression function_declaration method_definition function_definition ' +
    'func_literal method_declaration function_item',
);
const BLOCK_TYPES = names(
  'program module source_file statement_block block statement_list class_body switch_case',
);

/** By node type: the fields of the name and of the value, and whether the name is a new one. */
const BINDINGS = new Map([
  ['variable_declarator', { name: 'name', value: 'value', declares: true }],
  ['var_spec', { name: 'name', value: 'value', declares: true }],
  ['const_spec', { name: 'name', value: 'value', declares: true }],
  ['const_item', { name: 'name', value: 'value', declares: true }],
  ['let_declaration', { name: 'pattern', value: 'value', declares: true }],
  ['short_var_declaration', { name: 'left', value: 'right', declares: true }],
  ['assignment', { name: 'left', value: 'right', declares: true }],
  ['assignment_expression', { name: 'left', value: 'right', declares: false }],
  ['assignment_statement', { name: 'left', value: 'right', declares: false }],
]);

const SOME_FOLDER: Value = { holds: 'path', file: { path: '.' } };

export async function findTextSearches(path: string, text: string): Promise<TextSearch[]> {
  if (!MENTIONS_A_READ.test(text)) return [];
  const parsed = await parseWithMacrosAsCalls(path, text);
  if (parsed.status === 'no-grammar') return [];
  if (parsed.status === 'too-large') {
    return [{ file: 'unknown', first: 1, last: text.split('\n').length }];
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
  const variables = new Variables();

  function visit(node: SyntaxNode): void {
    const isFunction = FUNCTION_TYPES.has(node.type);
    if (isFunction) variables.enter(node);
    for (const subject of subjectsSearchedBy(node)) {
      const value = valueOf(subject, variables);
      if (value?.holds === 'text') searches.push(searchAt(node, value.file));
    }
    node.children.forEach(visit);
    noteBinding(node, variables);
    if (isFunction) variables.leave();
  }

  visit(root);
  return searches;
}

/** The names in reach, as a walk in the order of the text finds them. */
class Variables {
  private readonly scopes = [new Map<string, Value | undefined>()];

  enter(functionNode: SyntaxNode): void {
    const list = functionNode.field('parameters') ?? functionNode.field('parameter');
    const parameters = list?.descendants('identifier') ?? [];
    this.scopes.push(new Map(parameters.map(({ text }) => [text, undefined])));
  }

  leave(): void {
    this.scopes.pop();
  }

  get(name: string): Value | undefined {
    return this.scopeOf(name)?.get(name);
  }

  declare(name: string, value: Value | undefined): void {
    this.scopes.at(-1)?.set(name, value);
  }

  assign(name: string, value: Value | undefined): void {
    this.scopeOf(name)?.set(name, value);
  }

  private scopeOf(name: string): Map<string, Value | undefined> | undefined {
    return this.scopes.findLast((scope) => scope.has(name)) ?? this.scopes[0];
  }
}

function noteBinding(node: SyntaxNode, variables: Variables): void {
  if (node.type === 'as_pattern') {
    variables.declare(compactText(node.field('alias')), valueOf(node.namedChildren[0], variables));
    return;
  }
  const binding = BINDINGS.get(node.type);
  const target = binding && node.field(binding.name);
  if (!target) return;
  const name = compactText(unwrapped(target));
  const value = valueOf(node.field(binding.value), variables);
  // A member, such as `self.text`, outlives the function that sets it.
  if (binding.declares && !memberOf(target)) variables.declare(name, value);
  else variables.assign(name, value);
}

function subjectsSearchedBy(node: SyntaxNode): (SyntaxNode | undefined)[] {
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
  return subjects;
}

/** A search in the condition of an `if` spans its branches, where Go reports the failure. */
function searchAt(node: SyntaxNode, file: TextSearch['file']): TextSearch {
  const holdsStatements = ({ type }: SyntaxNode): boolean =>
    BLOCK_TYPES.has(type) || FUNCTION_TYPES.has(type);
  let statement = node;
  while (statement.parent && !holdsStatements(statement.parent)) statement = statement.parent;
  return { file, first: statement.startLine, last: statement.endLine };
}

function valueOf(expression: SyntaxNode | undefined, variables: Variables): Value | undefined {
  if (!expression) return undefined;
  const node = unwrapped(expression);
  const evaluate = (part: SyntaxNode | undefined): Value | undefined => valueOf(part, variables);

  const literal = stringValue(node);
  if (literal !== undefined) return { holds: 'path', file: { path: literal } };
  if (isString(node)) return joined(interpolatedParts(node, variables), '');
  const call = callOf(node);
  if (call) return resultOf(call, variables);

  const operator = node.field('operator')?.text;
  if (operator === '/' || operator === '+') {
    const sides = [node.field('left'), node.field('right')].map(evaluate);
    return joined(sides, operator === '/' ? '/' : '');
  }
  if (node.type === 'subscript') {
    const list = evaluate(node.field('value'));
    return list === SOME_FOLDER ? list : undefined;
  }
  return variableValue(node, variables);
}

function interpolatedParts(string: SyntaxNode, variables: Variables): (Value | undefined)[] {
  const parts = string.namedChildren.filter(({ type }) => !/^string_(start|end)$/.test(type));
  return parts.map((part) => {
    const [expression] = part.namedChildren;
    if (expression) return valueOf(expression, variables);
    return { holds: 'path', file: { path: part.text } };
  });
}

function variableValue(node: SyntaxNode, variables: Variables): Value | undefined {
  const member = memberOf(node);
  if (!member && node.type !== 'identifier') return undefined;
  const known = variables.get(compactText(node));
  if (known) return known;
  if (!member) return PROJECT_FOLDER.test(node.text) ? SOME_FOLDER : undefined;
  if (member.name === '__file__') return { holds: 'path', file: 'module' };
  if (!FOLDER_MEMBERS.has(member.name)) return undefined;
  const isOfProject =
    member.object.type === 'meta_property' || valueOf(member.object, variables)?.holds === 'path';
  return isOfProject ? SOME_FOLDER : undefined;
}

function resultOf({ name, receiver, args }: Call, variables: Variables): Value | undefined {
  const evaluate = (part: SyntaxNode | undefined): Value | undefined => valueOf(part, variables);
  if (name === 'getsource') return { holds: 'text', file: 'module' };
  if (name === 'env' && stringValue(args[0]) === 'CARGO_MANIFEST_DIR') return SOME_FOLDER;
  if (GIVES_A_FOLDER.has(name)) {
    return args.length === 0 || evaluate(args[0]) ? SOME_FOLDER : undefined;
  }
  if (KEEPS_RECEIVER.has(name)) return evaluate(receiver);
  if (KEEPS_ARGUMENT.has(name)) return evaluate(args[0]);
  if (READS.has(name)) {
    const path = evaluate(receiver) ?? evaluate(args[0]);
    return path?.holds === 'path' ? { holds: 'text', file: path.file } : undefined;
  }
  if (!JOINS.has(name)) return undefined;
  const start = evaluate(receiver);
  const parts = args.map(evaluate);
  return joined(start ? [start, ...parts] : parts, '/');
}

/** A path below an unknown folder may be the output of the code under test, so it is unknown. */
function joined(parts: (Value | undefined)[], separator: string): Value | undefined {
  if (parts.length <= 1) return parts[0];
  const paths: string[] = [];
  for (const part of parts) {
    if (part?.holds !== 'path' || part.file === 'module') return undefined;
    paths.push(part.file.path);
  }
  return { holds: 'path', file: { path: paths.join(separator) } };
}
