import assert from 'node:assert/strict';
import { changedParts, vanishedBodies } from '../../../src/core/evidence/rewriting/changed-parts';
import { withEmptied, withMarks } from '../../../src/core/evidence/rewriting/rewrite';
import { outlineStatements } from '../../../src/core/syntax/statements';

async function changesIn(path, before, after) {
  const old = await outlineStatements(path, before);
  const present = await outlineStatements(path, after);
  return changedParts(old, present, new Set(vanishedBodies(old, present)));
}

/** Each changed statement as its line and the kind of its spot. */
async function statementsIn(path, before, after) {
  const { statements, spots } = await changesIn(path, before, after);
  return statements.map(({ line, mark }) => `${line} ${spots[mark]?.how ?? 'none'}`);
}

const JS = 'function f(a) {\n  if (a) {\n    log(a);\n    return 1;\n  }\n  return 2;\n}\n';
const PY = 'def f(a):\n    """Doc."""\n    if a:\n        log(a)\n    done()\n';
const GO =
  'package a\n\nconst N = 1\n\nfunc F(a int) int {\n\tswitch a {\n\tcase 1:\n\t\treturn 1\n\t}\n\treturn 2\n}\n';
const RS =
  'const fn c() -> u8 { 1 }\nfn f(a: u8) -> u8 {\n    match a {\n        0 => 5,\n        _ => 6,\n    }\n}\n';

describe('the changed statements of a file', () => {
  const rows: Record<string, [string, string, string | RegExp, string, string[]]> = {
    'a comment': ['a.js', JS, 'log(a);', 'log(a); // why', []],
    'spacing and semicolons': ['a.js', JS, 'log(a);', 'log(\n a\n)', []],
    'other line ends': ['a.py', PY, /\n/g, '\r\n', []],
    'a docstring': ['a.py', PY, 'Doc.', 'Other.', []],
    'the innermost statement': ['a.js', JS, 'return 1', 'return 3', ['4 before']],
    'a condition, without its block': ['a.js', JS, 'if (a)', 'if (!a)', ['2 before']],
    'a removal, as its block': ['a.js', JS, '    log(a);\n', '', ['3 inside']],
    'a removed function, as the load': [
      'a.js',
      `${JS}function g() {}`,
      'function g() {}',
      '',
      ['8 load'],
    ],
    'a lone branch': ['a.js', 'if (a) b();', 'b()', 'c()', ['1 around']],
    'a new function, as its body': ['a.js', JS, /$/, 'function g() {}', ['8 inside']],
    'a type': ['a.ts', 'export type A = 1;', '1', '2', ['1 none']],
    'a file of declarations': ['a.d.ts', 'export const a: 1;', '1', '2', ['1 none']],
    'a change of indentation': ['a.py', PY, '    done', '        done', ['5 before', '5 inside']],
    'a default that is evaluated at import': ['a.py', PY, 'f(a)', 'f(a=1)', ['1 before']],
    'a constant of a package': ['a.go', GO, 'N = 1', 'N = 2', ['3 load']],
    'a new case, without the others': [
      'a.go',
      GO,
      '\tcase 1',
      '\tcase 0:\n\t\treturn 0\n\tcase 1',
      ['6 before', '8 before'],
    ],
    'a comment that the compiler obeys': ['a.go', GO, /^/, '//go:build linux\n', ['1 none']],
    'the value of an arm': ['a.rs', RS, '=> 6', '=> 7', ['5 around']],
    'a const fn': ['a.rs', RS, '{ 1 }', '{ 2 }', ['1 none']],
  };
  for (const [name, [path, before, from, to, expected]] of Object.entries(rows)) {
    it(`are right for ${name}`, async () => {
      assert.deepEqual(await statementsIn(path, before, before.replace(from, to)), expected);
    });
  }
});

describe('a changed statement that takes no mark', () => {
  const rows: [string, string, boolean][] = [
    ['a.rs', 'macro_rules! w { () => { 1 }; }', true],
    ['a.rs', 'const LIMIT: u8 = 1;', true],
    ['a.rs', 'impl A { const LIMIT: u8 = 1; }', true],
    ['a.rs', 'const fn c() -> u8 { 1 }', true],
    ['a.ts', 'export const enum A { B = 1 }', true],
    ['a.rs', 'use a::b1;', false],
    ['a.rs', 'struct A { b1: u8 }', false],
    ['a.ts', 'export type A = 1;', false],
  ];
  for (const [path, code, expected] of rows) {
    it(`${expected ? 'runs where it is used' : 'only declares'}: ${code}`, async () => {
      const { statements } = await changesIn(path, code, code.replace('1', '2'));

      assert.deepEqual(
        statements.map(({ isInlined = false }) => isInlined),
        [expected],
      );
    });
  }
});

describe('the changed functions of a file', () => {
  async function functionsIn(path, before, after) {
    const { functions } = await changesIn(path, before, after);
    return functions.map(({ name, isNew, emptying }) => `${name} ${isNew ? emptying : 'old'}`);
  }

  it('are named with what holds them, and a callback is not one', async () => {
    const after = 'class A { m() { return [].map((x) => { return x; }); } }\nexports.g = () => 1;';

    assert.deepEqual(await functionsIn('a.js', '', after), ['A.m possible', 'g possible']);
  });

  it('are not new for a new name or a new body', async () => {
    assert.deepEqual(await functionsIn('a.js', JS, JS.replace('f(a)', 'g(a)')), ['g old']);
    assert.deepEqual(await functionsIn('a.js', JS, JS.replace('    log(a);\n', '')), ['f old']);
  });

  it('are emptied in Python whatever their names mean in JavaScript', async () => {
    const text = 'def constructor(a):\n    return a\n';
    const outline = await outlineStatements('a.py', text);

    assert.match(withEmptied({ outline, text }, outline.parts.slice(0, 1)), /return; return a/);
  });

  it('take a mark after a docstring that ends a Python file with no line break', async () => {
    const text = 'def f():\n    """Does nothing."""';
    const outline = await outlineStatements('a.py', text);
    const { spots } = await changesIn('a.py', '', text);

    const marked = withMarks({ outline, text }, new Map(spots.entries()), { log: 'log', file: 0 });

    assert.match(marked, /nothing\."""; _proofloop_mark\(\d\)\n/);
  });

  it('say where emptying is needless or has no default', async () => {
    const error = 'class E extends Error { constructor() { super("e"); } }';
    const rust = 'impl S { fn new() -> Self { S } fn n(&self) -> io::Result<Vec<u8>> { read() } }';

    assert.deepEqual(await functionsIn('a.js', '', error), ['E.constructor needless']);
    assert.deepEqual(await functionsIn('a.py', '', 'def f():\n    ...\n'), ['f needless']);
    assert.deepEqual(await functionsIn('a.rs', '', rust), ['S.new no-default', 'S.n possible']);
  });
});
