import {
  callOf,
  isString,
  memberOf,
  stringValue,
  type SyntaxNode,
  unwrapped,
} from '../../../syntax';
import { isVitestFlag } from '../in-source-vitest';
import type { TestSigns } from './types';

const RUNNER = /^(node:test|tape|tap|ava|uvu|mocha|vitest|@jest\/globals|bun:test)$/;
const TEST_LIBRARY =
  /^((node:)?assert(\/strict)?|chai|sinon|expect|nock|supertest|@testing-library\/[\w-]+)$/;

// These match the dotted names that `nameOf` gives.
const TEST_FUNCTION = /^([^.]+\.)?(describe|it|test|suite|tape)(\.\w+)*$|^<(node:test|tape)>$/;
const MOCK_OR_EXPECT = /^((jest|vi)\.(fn|mock|spyOn)|expect)$/;
const MODULE_EXPORTS = /^module\.exports\b/;
const ASSERTIONS = [
  /^<(node:)?assert(\/strict)?>\./,
  /^assert(\.strict)?\.(ok|strictEqual|deepStrictEqual|equal|deepEqual|throws|rejects|match)$/,
  /^(global|globalThis)\.expect$/,
];

export function javascriptSigns(root: SyntaxNode): TestSigns {
  const calls = root.descendants('call_expression');
  const members = root.descendants('member_expression');
  const imports = [
    ...root.descendants('import_statement', 'import_require_clause', 'export_statement'),
    ...calls,
  ].map((node) => importedBy(node) ?? '');
  const assigned = root
    .descendants('assignment_expression')
    .map((node) => nameOf(node.field('left')));

  const importsRunner = imports.some((name) => RUNNER.test(name));
  const hasTest = calls.some(isTestDeclaration);
  const offersCode =
    root.children.some(({ type }) => type === 'export_statement') ||
    members.some((member) => isVitestFlag(member) || MODULE_EXPORTS.test(nameOf(member)));
  return {
    declaresTests: hasTest || importsRunner,
    isPlainlyTests: hasTest && importsRunner && !offersCode,
    usesTestLibrary:
      importsRunner ||
      imports.some((name) => TEST_LIBRARY.test(name)) ||
      calls.some((call) => MOCK_OR_EXPECT.test(nameOf(call.field('function')))),
    patchesAssertions: assigned.some((name) => ASSERTIONS.some((pattern) => pattern.test(name))),
    hasTestKey: root.descendants('pair').some((pair) => keyOf(pair) === 'test'),
  };
}

function importedBy(node: SyntaxNode): string | undefined {
  const call = callOf(node);
  if (!call) return stringValue(node.field('source'));
  return call.name === 'require' ? stringValue(call.args[0]) : undefined;
}

/** A statement such as `it.only('name', …)`, unlike `pattern.test('text')` in an expression. */
function isTestDeclaration(call: SyntaxNode): boolean {
  const holder = call.parent?.type === 'await_expression' ? call.parent.parent : call.parent;
  const [title] = callOf(call)?.args ?? [];
  if (holder?.type !== 'expression_statement' || !title || !isString(title)) return false;
  return TEST_FUNCTION.test(nameOf(call.field('function')));
}

/** A dotted name, with `<name>` for `require('name')` and `?` for any other expression. */
function nameOf(expression: SyntaxNode | undefined): string {
  if (!expression) return '?';
  const node = unwrapped(expression);
  if (node.type === 'identifier') return node.text;
  const member = memberOf(node);
  if (member) return `${nameOf(member.object)}.${member.name}`;
  const index = stringValue(node.field('index'));
  if (index !== undefined) return `${nameOf(node.field('object'))}.${index}`;
  const imported = importedBy(node);
  return imported === undefined ? '?' : `<${imported}>`;
}

function keyOf(pair: SyntaxNode): string | undefined {
  const key = pair.field('key');
  return stringValue(key) ?? key?.text;
}
