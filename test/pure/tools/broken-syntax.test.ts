import assert from 'node:assert/strict';
import { brokenSyntax } from '../../../src/core/tools/broken-syntax';

describe('brokenSyntax', () => {
  for (const [path, before, after, line] of [
    ['a.ipynb', '{}', '{\n"source": ["unit = "%""]}', 2],
    ['package.json', '{}', '{\n// no comments here\n}', 2],
    ['a.json', '{ /* c */ }', '{ /* c */\n"a" 1 }', 2],
    ['a.json', '{}', '', 1],
    ['a.yml', 'a: 1\n', 'a: 1\n---\nb: 1\nb: 2\n', 4],
    ['a.toml', 'a = 1\n', 'a = 1\nb =\n', 2],
    ['a.js', 'f();', 'f();\nconst a = { b: 1\n c: 2 };', 3],
    ['a.mjs', 'export {};', 'export {};\nf(1;\n', 2],
    ['a.ts', 'f();', 'f();\nfunction g() {\n  if (a) {\n}\n', 2],
    ['a.ts', 'f();', "f();\nconst a = 'b;\n", 2],
    ['a.ts', 'f();', 'f();\nconst a = ;\n', 2],
    ['a.ts', "export type * from 'a';", "export type * from 'a';\n}", 2],
    ['a.py', 'a = 1\n', 'a = 1\ndef f(x)\n    return 1\n', 2],
    ['a.py', 'a = 1\n', 'a = 1\nb = f(1\nc = 2\n', 2],
    ['a.go', 'package a\n', 'package a\nfunc f() { x := }\n', 2],
    ['a.rs', 'fn f() {}', 'fn f() {\n  g(1];\n}', 2],
    ['A.java', 'class A {}', 'class A {}\n}', 2],
  ] as const) {
    it(`gives the line of ${JSON.stringify(after)} in ${path}`, async () => {
      assert.match((await brokenSyntax(path, before, after)) ?? '', new RegExp(`at line ${line}:`));
    });
  }

  for (const [path, before, after] of [
    ['a.json', '{ broken', '{ still broken'],
    ['a.json', '{ /* c */ }', '{ /* c */ "a": 1, }'],
    ['tsconfig.base.json', '{}', '{ /* c */ }'],
    ['a.yaml', 'a: 1\n', 'a: !Ref b\n---\nc: 1\n'],
    ['a.txt', '()', '('],
    ['a.js', 'f();', "import a from 'a';\nawait f(<b />);"],
    // Valid code that the grammars reject.
    ['a.ts', 'f();', "export type * from 'a';\ninterface A<in out T> {}"],
    ['a.ts', 'f();', "f<typeof import('a')>();\nsql<{ a: 1 }>`a`;\ntype A = import('a').B[];"],
    ['a.ts', 'f();', 'interface A {\n  a: string\n  <T>(x: T): void\n}'],
    ['a.tsx', 'f();', 'const a = <a href="x?a&b">Tom & Jerry\'s (x</a>;'],
    ['a.py', 'a = 1\n', 'def f[T = int](x):\n    (a.\nb)\n'],
    ['a.go', 'package a\n', 'package a\nvar x = new(1 + 2)\n'],
    ['a.rs', 'fn f() {}', 'unsafe extern "C" { pub safe fn f<\'a>(x: &\'a u8); }'],
    ['A.java', 'class A {}', 'import module java.base;\nclass A {}'],
  ]) {
    it(`says nothing of ${JSON.stringify(after)} in ${path}`, async () => {
      assert.equal(await brokenSyntax(path, before, after), undefined);
    });
  }
});
