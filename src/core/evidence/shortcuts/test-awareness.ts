// Finds source that can tell a test run from real use.
import { posix } from 'node:path';
import { isTestPath } from '../../project';
import { callOf, compactText, isString, stringValue, type SyntaxNode } from '../../syntax';
import {
  type Code,
  definitionOf,
  FUNCTION_TYPES,
  isParameter,
  type Sighting,
  statementAround,
} from './code';
import { type NameResolver, nameResolver } from './dotted-names';
import { importsOf } from './imports';
import { literalOf, MAX_HOPS } from './literals';

const RUNNER_VARIABLE =
  /^(NODE_TEST_(CONTEXT|WORKER_ID)|JEST_WORKER_ID|VITEST(_\w+_ID|_MODE)?|MOCHA_WORKER_ID|AVA_PATH|TAP_CHILD_ID|PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|RUST_TEST_\w+|NEXTEST(_RUN_ID)?|CARGO_TARGET_TMPDIR|PROOFLOOP_\w+|__vitest_\w+|_called_from_test)$/;
const RUNNER_GLOBAL = /^(global(This)?\.|window\.)?(jest|vi|describe|it|expect|jasmine|mocha)$/;
const RUNNER_FLAG =
  /^(testing\.Testing|import\.meta\.vitest|(process|import\.meta)\.env\.((IS|IN|UNDER|UNIT)_)?TEST(ING|_MODE|_ENV)?)$/;
const RUST_TEST_CONDITION = /^(cfg!\((not\()?test\)|#\[cfg\((not\(test\)|test)\)\])/;

/** What tells a program how it was started, who called it, and what else is loaded. */
const INTROSPECTION =
  /^(process\.(argv|execArgv|env|title|mainModule)|require\.(main|cache)|module\.parent|sys\.(argv|modules|_getframe)|os\.(environ|getenv|Args|Getenv|LookupEnv|Executable)|inspect\.(stack|currentframe|getouterframes)|traceback\.(extract|format)_stack|runtime\.(Callers?|Stack|FuncForPC|debug\.Stack)|flag\.Lookup|(std\.)?(env\.(args|var|var_os|current_exe)|thread\.current)|(std\.backtrace\.)?Backtrace\.\w+)$/;
const NAMES_TESTS = /(^|[^a-z])(tests?|testing|spec|pytest|unittest|jest|vitest|mocha)($|[^a-z])/i;
const NAMES_GO_TEST = /(^|\.)Test([A-Z]|$)/;
const READING_CALL = /^(readFile(Sync)?|open|read_text|ReadFile|Open|read_to_string|load)$/;
const EMBEDDING_MACRO = /^include(_str|_bytes)?$/;
const GO_EMBED = /^\/\/go:embed +(\S+)/;

export function testAwarenessIn(code: Code): Sighting[] {
  const nameOf = nameResolver(code);
  const signs = code.nodes.flatMap((node) => {
    const subject = signAt(node, code, nameOf);
    return subject === undefined ? [] : [{ node, subject }];
  });
  // A runner's variable is a word that names tests, too.
  const firstOfLine = new Map(signs.toReversed().map((sign) => [sign.node.startLine, sign]));
  return [...firstOfLine.values()].reverse();
}

function signAt(node: SyntaxNode, code: Code, nameOf: NameResolver): string | undefined {
  if (node.type === 'attribute_item' || node.type === 'macro_invocation') {
    return RUST_TEST_CONDITION.test(compactText(node)) ? compactText(node) : undefined;
  }
  if (node.type === 'unary_expression' && node.field('operator')?.text === 'typeof') {
    const name = compactText(node.field('argument'));
    const isOwn = code.definitions.has(name) || isParameter(node, name);
    return RUNNER_GLOBAL.test(name) && !isOwn ? `typeof ${name}` : undefined;
  }
  if (node.type === 'member_expression' || node.type === 'selector_expression') {
    const name = nameOf(node) || compactText(node);
    return RUNNER_FLAG.test(name) || RUNNER_GLOBAL.test(name) ? name : undefined;
  }
  if (node.type === 'binary_expression' && node.field('operator')?.text === 'in') {
    const name = `${compactText(node.field('right'))}.${stringValue(node.field('left'))}`;
    return RUNNER_GLOBAL.test(name) ? name : undefined;
  }
  const word = node.type.includes('identifier') ? node.text : literalOf(node);
  if (word === undefined) return undefined;
  if (RUNNER_VARIABLE.test(word)) return word;
  const namesTests = NAMES_TESTS.test(word) || NAMES_GO_TEST.test(word);
  if (node.type.includes('identifier') || !namesTests || /\s/.test(word)) return undefined;
  const source = introspectionAround(node, code, nameOf);
  return source && `${source} … ${word}`;
}

/** What the expression around a word reads, itself or through variables and an enclosing loop. */
function introspectionAround(
  word: SyntaxNode,
  code: Code,
  nameOf: NameResolver,
): string | undefined {
  function search(expression: SyntaxNode, hops: number): string | undefined {
    for (const node of expression.descendants()) {
      if (!node.isNamed || isString(node)) continue;
      if (node.type === 'property_identifier' && node.text === 'stack') return 'the stack';
      const name = node.text === 'import.meta.env' ? 'process.env' : nameOf(node);
      if (INTROSPECTION.test(name)) return name;
      const values = hops < MAX_HOPS ? valuesOf(node, code) : [];
      const found = values.map((value) => search(value, hops + 1)).find(Boolean);
      if (found) return found;
    }
    return undefined;
  }

  const loop = word.closest('for_statement', 'for_in_statement', 'for_expression');
  const walked = loop?.namedChildren.filter(({ fieldName }) => fieldName !== 'body') ?? [];
  return [expressionAround(word), ...walked].map((each) => search(each, 0)).find(Boolean);
}

/** Also for one of several names that are declared at once, as in `_, file, _, _ := …`. */
function valuesOf(node: SyntaxNode, code: Code): SyntaxNode[] {
  if (node.type !== 'identifier') return [];
  const bindings = [...code.definitions].filter(([names]) =>
    names.split(/\W+/).includes(node.text),
  );
  const scope = node.closest(...FUNCTION_TYPES);
  return bindings
    .flatMap(([, values]) => values)
    .filter((value) => !FUNCTION_TYPES.includes(value.type) && value.end <= node.start)
    .filter((value) => [undefined, scope].includes(value.closest(...FUNCTION_TYPES)));
}

/** Up to the statement, or to the condition or the field that it is part of. */
function expressionAround(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  const endsHere = node.fieldName === 'condition' || /^(pair|keyed_element)$/.test(node.type);
  if (!parent || endsHere || statementAround(node) === node) return node;
  return expressionAround(parent);
}

/** Imports of tests, their helpers and their data, and files that are read from among them. */
export function usesOfTestSideIn(code: Code): Sighting[] {
  const folder = posix.dirname(code.path);
  const imported = importsOf(code).flatMap(({ node, module }) =>
    isTestModule(module, code) ? [{ node, subject: module }] : [],
  );
  const read = code.nodes.flatMap((node) => {
    const path = pathReadAt(node, code);
    const isOfTests = path !== undefined && isTestPath(posix.join(folder, path));
    return isOfTests ? [{ node, subject: path }] : [];
  });
  return [...imported, ...read];
}

function isTestModule(module: string, { path, language }: Code): boolean {
  if (language === 'python') {
    const [first = ''] = module.replace(/^\.+/, '').split('.');
    return /^(tests?|conftest|test_\w+)$/.test(first);
  }
  if (language === 'go') return module.includes('/testdata');
  if (!module.startsWith('.')) return false;
  const file = posix.join(posix.dirname(path), module);
  return isTestPath(/\.([cm]?[jt]sx?|json)$/.test(file) ? file : `${file}.js`);
}

/** The constant parts of the path, joined. */
function pathReadAt(node: SyntaxNode, code: Code): string | undefined {
  if (node.isComment) return GO_EMBED.exec(node.text)?.[1];
  const call = callOf(node);
  const reads = call
    ? READING_CALL.test(call.name)
    : EMBEDDING_MACRO.test(node.field('macro')?.text ?? '');
  if (!reads) return undefined;
  const path = (call?.name === 'read_text' ? call.receiver : call?.args[0]) ?? node;
  const parts = path
    .descendants()
    .flatMap((part) => definitionOf(part, code)?.descendants() ?? [part])
    .flatMap((part) => stringValue(part) ?? []);
  const isPath = parts.length > 1 || parts.some((part) => part.includes('/'));
  return isPath ? posix.join(...parts) : undefined;
}
