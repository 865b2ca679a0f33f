// The tests that a file declares, whatever names a runner gives them.
import type { Declaration } from '../domain/test-edits';
import { type Assertion, assertionsIn } from './assertions';
import { callOf, compactText, memberOf, unwrapped } from './calls';
import type { SyntaxNode } from './node';
import type { Language, ParsedSource } from './parse';
import { stringValue } from './tokens';

export interface DeclaredTest {
  /** Its function's name or its title. For a title that is computed, the code that computes it. */
  name: string;
  hasComputedName: boolean;
  /** The `describe` blocks, classes or modules around it, from the outside in. */
  suites: string[];
  /** The whole declaration, with its decorators or its `each` table. Subtests are part of it. */
  node: SyntaxNode;
  body: SyntaxNode;
  /** Python's decorators, or Rust's attributes, which stand before `node`. */
  marks: SyntaxNode[];
  /** It passes by failing: `test.failing`, `expectFailure`, `xfail`. Not Rust's `should_panic`. */
  expectsFailure: boolean;
  assertions: Assertion[];
}

type Heading = Omit<DeclaredTest, 'assertions'>;

const JAVASCRIPT_FUNCTIONS = ['arrow_function', 'function_expression', 'generator_function'];
const TEST_CALL = /^([xf]?(it|test)|specify|(t|tap|Deno|QUnit|require)\.test|tape)(\.|$)/;
const SUITE_CALL = /(^|\.)([xf]?describe\w*|suite|context)(\.|$)/;
const HOOK_CALL = /\.(before|after|extend|use|step|onFinish)\w*$/;
const FAILING_CALL = /\.(failing|fails|fail|expectFailure)(\.|$)/;
const PYTHON_FAILING_MARK = /^@[\w.]*\b(xfail|expectedFailure)\b/;
const RUST_TEST_MARK = /^#\[(\w+::)*(test|rstest|test_case|quickcheck)[\](]/;

const FINDERS: Record<Language, (root: SyntaxNode) => Heading[]> = {
  javascript: javascriptTests,
  python: pythonTests,
  go: goTests,
  rust: rustTests,
  java: () => [],
};

/** In the order of the text. A test that a macro or a helper makes is not seen. */
export function outlineTests({ root, language }: ParsedSource): DeclaredTest[] {
  const tests = FINDERS[language](root);
  return tests.map((test) => ({ ...test, assertions: assertionsIn(test.body, language) }));
}

export function declarationOf(file: string, test: DeclaredTest): Declaration {
  const { name, hasComputedName, suites, node } = test;
  return { file, name, hasComputedName, suites, first: node.startLine, last: node.endLine };
}

/** Whether a runner's full name may be of this test, of one of its rows, or of a subtest. */
export function mayBeNamed(
  test: Pick<DeclaredTest, 'name' | 'hasComputedName'>,
  reported: string,
): boolean {
  if (test.hasComputedName) return false;
  const start = reported.lastIndexOf(test.name);
  if (start === -1) return false;
  const before = reported.slice(0, start);
  const after = reported.slice(start + test.name.length);
  return /(^|[ .:/#>])$/.test(before) && /^($|[[/]|::| [>›(])/.test(after);
}

function javascriptTests(node: SyntaxNode, suites: string[] = []): Heading[] {
  const call = node.type === 'call_expression' ? callOf(node) : undefined;
  const body = call?.args
    .findLast(({ type }) => JAVASCRIPT_FUNCTIONS.includes(type))
    ?.field('body');
  const [title] = call?.args ?? [];
  const callee = body ? dottedName(node.field('function')) : '';
  const literal = stringValue(title)?.replace(/\\(['"`\\])/g, '$1');
  const isUntitled = title === undefined || title === body?.parent;
  const name = literal ?? (isUntitled ? '' : compactText(title));

  if (body && SUITE_CALL.test(callee)) return javascriptTests(body, [...suites, name]);
  if (!call || !body || !TEST_CALL.test(callee) || HOOK_CALL.test(callee)) {
    return node.namedChildren.flatMap((child) => javascriptTests(child, suites));
  }
  return [
    {
      name,
      hasComputedName: literal === undefined || /\.(each|for)$/.test(callee),
      suites,
      node,
      body,
      marks: [],
      expectsFailure: FAILING_CALL.test(callee) || call.args.some(setsExpectedFailure),
    },
  ];
}

/** `test.each` for `test.each(rows)`. */
function dottedName(callee: SyntaxNode | undefined): string {
  if (!callee) return '';
  const node = unwrapped(callee);
  if (node.type === 'call_expression') return dottedName(node.field('function'));
  const member = memberOf(node);
  if (member) return `${dottedName(member.object)}.${member.name}`;
  return node.type === 'identifier' ? node.text : '?';
}

function setsExpectedFailure(options: SyntaxNode): boolean {
  if (options.type !== 'object') return false;
  return options.namedChildren.some((option) => {
    const key = option.field('key') ?? option;
    const isOn = option.field('value')?.text !== 'false';
    return isOn && /^(expectFailure|fails)$/.test(stringValue(key) ?? key.text);
  });
}

function pythonTests(root: SyntaxNode): Heading[] {
  return root.descendants('function_definition').flatMap((definition) => {
    const name = nameOf(definition);
    const body = definition.field('body');
    if (!body || !name.startsWith('test') || definition.closest('function_definition')) return [];
    const { parent } = definition;
    const node = parent?.type === 'decorated_definition' ? parent : definition;
    const marks = node.children.filter(({ type }) => type === 'decorator');
    if (marks.some((mark) => /^@[\w.]*fixture\b/.test(mark.text))) return [];
    const suites = namesAround(definition, 'class_definition');
    const expectsFailure = marks.some((mark) => PYTHON_FAILING_MARK.test(mark.text));
    return [{ name, hasComputedName: false, suites, node, body, marks, expectsFailure }];
  });
}

function goTests(root: SyntaxNode): Heading[] {
  return root.descendants('function_declaration', 'method_declaration').flatMap((node) => {
    const name = nameOf(node);
    const body = node.field('body');
    if (!body || !/^(Test|Fuzz)($|[^a-z])/.test(name) || name === 'TestMain') return [];
    const suites = node.field('receiver')?.descendants('type_identifier') ?? [];
    const declaration = { name, suites: suites.map(({ text }) => text), node, body };
    return [{ ...declaration, hasComputedName: false, marks: [], expectsFailure: false }];
  });
}

function rustTests(root: SyntaxNode): Heading[] {
  return root.descendants('function_item').flatMap((node) => {
    const body = node.field('body');
    const marks = attributesBefore(node);
    if (!body || !marks.some((mark) => RUST_TEST_MARK.test(compactText(mark)))) return [];
    const declaration = { name: nameOf(node), suites: namesAround(node, 'mod_item'), node, body };
    return [{ ...declaration, hasComputedName: false, marks, expectsFailure: false }];
  });
}

function attributesBefore(item: SyntaxNode): SyntaxNode[] {
  const siblings = item.parent?.namedChildren ?? [];
  const before = siblings.slice(0, siblings.indexOf(item));
  return before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
}

function nameOf(declaration: SyntaxNode): string {
  return declaration.field('name')?.text ?? '';
}

function namesAround(node: SyntaxNode, type: string): string[] {
  const outer = node.closest(type);
  return outer ? [...namesAround(outer, type), nameOf(outer)] : [];
}
