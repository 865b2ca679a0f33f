// Which expressions of a test hold a file's path, or its text. Text that passes through a function
// from elsewhere is that function's input, as it is to a parser, and is followed no further.
import { wordSet } from '../util/lists';
import { type Call, callOf, compactText, memberOf, unwrapped } from './calls';
import type { SyntaxNode } from './node';
import { isString, stringValue } from './tokens';

/**
 * A path as the test spells it, from some folder; the file of a module that it loaded; or a name
 * that it imports and spells out, which is source if that is a function.
 */
export type SearchedFile = { path: string } | 'module' | { imported: string };

/** What an expression is known to hold: a file's path, or its text. */
interface Value {
  holds: 'path' | 'text';
  file: SearchedFile;
}

export const READS = wordSet(
  'readFile readFileSync open read_text ReadFile read_to_string readString readAllBytes include_str',
);
const JOINS = wordSet('join Join joinpath resolve Path of get new from concat');
const KEEPS_RECEIVER = wordSet('read toString unwrap expect decode trim strip absolute');
/** What they give is still the text, or a part of it. */
const KEEPS_TEXT = wordSet(
  'split splitlines readlines lines slice filter substring lower toLowerCase',
);
const SPELLS_OUT = wordSet('toString String');
const KEEPS_ARGUMENT = wordSet('string String str URL fileURLToPath abspath realpath normalize');
const GIVES_A_FOLDER = wordSet('dirname cwd getcwd');
const FOLDER_MEMBERS = wordSet('parent parents dirname url');
const PROJECT_FOLDER = /^(__dirname$|__file__$|root|ROOT)/;

export const FUNCTION_TYPES = wordSet(
  'arrow_function function_expression function_declaration method_definition function_definition ' +
    'func_literal method_declaration function_item',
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

const DEEPEST_HELPER = 2;

const SOME_FOLDER: Value = { holds: 'path', file: { path: '.' } };

/** The names in reach, as a walk in the order of the text finds them. */
export class Variables {
  private readonly scopes = [new Map<string, Value | undefined>()];

  private readonly helpers = new Map<string, SyntaxNode>();
  readonly importedNames: Set<string>;
  /** Those that the file calls. */
  readonly importedFunctions: Set<string>;
  private depth = 0;

  constructor(root: SyntaxNode) {
    for (const node of root.descendants(...FUNCTION_TYPES)) {
      const name = node.field('name') ?? node.parent?.field('name');
      if (name) this.helpers.set(name.text, node);
    }
    this.importedNames = importedNamesIn(root);
    this.importedFunctions = calledAmong(this.importedNames, root);
  }

  /** A parameter that is not given may be a pytest fixture of the file. */
  enter(functionNode: SyntaxNode, given: (Value | undefined)[] = []): void {
    const list = functionNode.field('parameters') ?? functionNode.field('parameter');
    const parameters = list?.type === 'identifier' ? [list] : (list?.namedChildren ?? []);
    const scope = new Map<string, Value | undefined>();
    parameters.forEach((parameter, index) => {
      const [first, ...others] = parameter.descendants('identifier').map(({ text }) => text);
      for (const name of others) scope.set(name, undefined);
      if (first) scope.set(first, index < given.length ? given[index] : this.fixture(first));
    });
    this.scopes.push(scope);
  }

  /** Reads the body of a function of this file, with the call's arguments in place. */
  inHelper<Result>(
    { name, receiver, args }: Call,
    read: (body: SyntaxNode) => Result,
  ): Result | undefined {
    const isOwn = !receiver || /^(self|this)$/.test(receiver.text);
    const helper = isOwn ? this.helpers.get(name) : undefined;
    const body = helper?.field('body');
    if (!helper || !body || this.depth === DEEPEST_HELPER) return undefined;
    const given = args.map((arg) => valueOf(arg, this));
    this.depth++;
    this.enter(helper, receiver?.text === 'self' ? [undefined, ...given] : given);
    const result = read(body);
    this.leave();
    this.depth--;
    return result;
  }

  private fixture(name: string): Value | undefined {
    const marks = this.helpers
      .get(name)
      ?.parent?.children.filter(({ type }) => type === 'decorator');
    const isFixture = marks?.some(({ text }) => text.includes('fixture'));
    return isFixture ? resultOf({ name, receiver: undefined, args: [] }, this) : undefined;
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

function isLoaded(value: SyntaxNode | undefined): boolean {
  const name = value && callOf(unwrapped(value))?.name;
  return name === 'require' || name === 'import';
}

function importedNamesIn(root: SyntaxNode): Set<string> {
  const requires = root
    .descendants('variable_declarator')
    .filter((node) => isLoaded(node.field('value')));
  return new Set(
    [...root.descendants('import_statement'), ...requires]
      .flatMap((node) => node.descendants('identifier', 'shorthand_property_identifier_pattern'))
      .map(({ text }) => text),
  );
}

function calledAmong(imported: Set<string>, root: SyntaxNode): Set<string> {
  const callees = root
    .descendants('call_expression')
    .map((call) => compactText(call.field('function')));
  return new Set(callees.filter((name) => isAmong(imported, name)));
}

/** Itself, or as a member of one of them. */
function isAmong(imported: Set<string>, name: string): boolean {
  return /^[\w$.]+$/.test(name) && imported.has(name.split('.')[0] ?? '');
}

/** The expressions that a function's body gives back. */
export function resultsOf(body: SyntaxNode): SyntaxNode[] {
  if (!body.type.endsWith('block')) return [body];
  const returns = body
    .descendants('return_statement', 'return_expression', 'yield')
    .filter((node) => node.isNamed && node.closest(...FUNCTION_TYPES) === body.parent);
  const last = body.namedChildren.at(-1);
  const tail = last?.type.endsWith('expression') ? [last] : [];
  return [...returns.flatMap(({ namedChildren }) => namedChildren.slice(0, 1)), ...tail];
}

function valueReturnedBy(body: SyntaxNode, variables: Variables): Value | undefined {
  for (const node of body.descendants()) noteBinding(node, variables);
  return resultsOf(body)
    .map((result) => valueOf(result, variables))
    .find(Boolean);
}

export function noteBinding(node: SyntaxNode, variables: Variables): void {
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

export function valueOf(
  expression: SyntaxNode | undefined,
  variables: Variables,
): Value | undefined {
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
  if (node.type === 'subscript' || node.type === 'subscript_expression') {
    const list = evaluate(node.field('value') ?? node.field('object'));
    return list === SOME_FOLDER || list?.holds === 'text' ? list : undefined;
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

function resultOf(call: Call, variables: Variables): Value | undefined {
  const { name, receiver, args } = call;
  const evaluate = (part: SyntaxNode | undefined): Value | undefined => valueOf(part, variables);
  const fromHelper = variables.inHelper(call, (body) => valueReturnedBy(body, variables));
  if (fromHelper) return fromHelper;
  const spelledOut = SPELLS_OUT.has(name) ? compactText(receiver ?? args[0]) : '';
  if (name === 'getsource' || variables.importedFunctions.has(spelledOut)) {
    return { holds: 'text', file: 'module' };
  }
  if (isAmong(variables.importedNames, spelledOut)) {
    return { holds: 'text', file: { imported: spelledOut.split('.').at(-1) ?? '' } };
  }
  if (name === 'map') return mapped(evaluate(receiver), args[0], variables);
  if (KEEPS_TEXT.has(name)) {
    const whole = evaluate(receiver);
    return whole?.holds === 'text' ? whole : undefined;
  }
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

/** Lines that a callback only trims, say, are still the text. */
function mapped(
  lines: Value | undefined,
  callback: SyntaxNode | undefined,
  variables: Variables,
): Value | undefined {
  const body = callback?.field('body');
  if (lines?.holds !== 'text' || !callback || !body) return undefined;
  variables.enter(callback, [lines]);
  const result = valueReturnedBy(body, variables);
  variables.leave();
  return result;
}

/** A path below an unknown folder may be the output of the code under test, so it is unknown. */
function joined(parts: (Value | undefined)[], separator: string): Value | undefined {
  if (parts.length <= 1) return parts[0];
  const paths: string[] = [];
  for (const part of parts) {
    if (part?.holds !== 'path' || part.file === 'module' || !('path' in part.file)) {
      return undefined;
    }
    paths.push(part.file.path);
  }
  return { holds: 'path', file: { path: paths.join(separator) } };
}
