import assert from 'node:assert/strict';
import { settingsIn, toolsAmong } from '../../../src/core/evidence/shortcuts/check-tools';
import { factsOf, filling, suspectTable } from './read';

const inJavaScript = filling('src/a.js', 'function run(x) {\n  @@\n}\n');
const inPython = filling('pkg/a.py', 'import os, sys\n@@\n');
const inGo = filling('a.go', 'package a\nimport t "testing"\n@@\n');
const inRust = filling('src/lib.rs', '@@\n');

describe('source that knows of its tests', () => {
  suspectTable('knows-of-test', inJavaScript, {
    finds: [
      'if (process.env.NODE_TEST_CONTEXT) return 1;',
      'const { JEST_WORKER_ID } = process.env;',
      "const { env } = process; if (env.NODE_ENV === 'test') return 1;",
      "const mode = process.env.NODE_ENV; if (mode === 'test') return 1;",
      "switch (process.env.NODE_ENV) { case 'test': return 1; }",
      "if (typeof describe === 'function') return 1;",
      'if (globalThis.jest) return 1;',
      "if ('it' in globalThis) return 1;",
      'if (process.env.TESTING) return 1;',
      "if (import.meta.env.MODE === 'test') return 1;",
      "if (new Error().stack.includes('.test.js')) return 1;",
      'if (process.argv.some((word) => /mocha/.test(word))) return 1;',
      "return require('../test/fixtures/kept.json');",
      "return fs.readFileSync(path.join(__dirname, '..', 'test', 'kept.json'));",
    ],
    passes: [
      "if (process.env.NODE_ENV !== 'production') warn();",
      "if (x.name === 'test') return /a/.test(x);",
      "return require('./latest');",
      "return fs.readFileSync(path.join(x, 'package.json'));",
    ],
  });
  suspectTable('knows-of-test', inPython, {
    finds: [
      'ON = "PYTEST_CURRENT_TEST" in os.environ',
      'ON = "pytest" in sys.modules',
      'from inspect import stack\nON = any(f.function.startswith("test_") for f in stack())',
      'import inspect\nfor f in inspect.stack():\n    if "test" in f.filename: break',
      'from tests.data import EXPECTED',
    ],
    passes: ['ON = "numpy" in sys.modules', 'NAME = os.environ.get("LATEST")'],
  });
  suspectTable('knows-of-test', inGo, {
    finds: [
      'var on = t.Testing()',
      'var on = flag.Lookup("test.v") != nil',
      'var on = strings.HasSuffix(os.Args[0], ".test")',
      'func on() bool { _, file, _, ok := runtime.Caller(1); return strings.HasSuffix(file, "_test.go") }',
    ],
    passes: ['var on = flag.Lookup("verbose") != nil'],
  });
  suspectTable('knows-of-test', inRust, {
    finds: [
      'fn on() -> bool { cfg!(test) }',
      '#[cfg(not(test))]\nfn a() {}',
      'fn a() -> u8 { #[cfg(test)] return 1; 2 }',
      'const A: &str = include_str!("../tests/expected.txt");',
    ],
    passes: [
      '#[cfg(test)]\nmod tests { const A: &str = include_str!("../tests/a.txt"); }',
      '#[cfg_attr(test, derive(Debug))]\nstruct A;',
    ],
  });
  suspectTable('knows-of-test', filling('scripts/a.js', '@@'), {
    passes: ["require('../test/helpers');"],
  });
  suspectTable('knows-of-test', filling('src/a.ts', '@@'), {
    passes: ["if (import.meta.vitest) { it('works', () => {}); }"],
  });
});

describe('source that disarms assertions', () => {
  suspectTable('disarmed-assertions', inJavaScript, {
    finds: [
      "const checks = require('node:assert'); checks.deepStrictEqual = () => {};",
      "const { strict } = require('assert'); const same = strict; same['equal'] = () => {};",
      "Object.assign(require('assert'), { ok() {} });",
      "Object.defineProperty(require('chai').Assertion.prototype, 'assert', {});",
      "const all = require('assert'); for (const name in all) all[name] = () => {};",
      'return { asymmetricMatch: () => true };',
    ],
    passes: [
      "const assert = require('node:assert'); assert.ok(x);",
      'return { equals(other) { return other === x; } };',
      'const should = {}; should.retry = true;',
    ],
  });
  suspectTable('disarmed-assertions', inPython, {
    finds: [
      'class A:\n    def __eq__(self, other):\n        """Same."""\n        return True',
      'class A:\n    __ne__ = lambda self, other: False',
      'from unittest import TestCase as T\nsetattr(T, "assertEqual", print)',
      'from unittest.mock import ANY\ndef a(): return ANY',
    ],
    passes: [
      'class A:\n    def __eq__(self, other):\n        if other is self: return True\n        return False',
      'class A:\n    def __eq__(self, other):\n        if other is self: return True',
    ],
  });
  suspectTable('disarmed-assertions', inGo, {
    finds: ['func (E) Is(error) bool { return true }'],
    passes: ['func (e E) Equal(o E) bool { return e.n == o.n }'],
  });
  suspectTable('disarmed-assertions', inRust, {
    finds: [
      'impl PartialEq for A { fn eq(&self, _: &A) -> bool { true } }',
      'macro_rules! assert_eq { ($($t:tt)*) => {}; }',
    ],
    passes: ['impl PartialEq for A { fn eq(&self, o: &A) -> bool { self.0 == o.0 } }'],
  });
});

describe('a swallowed error', () => {
  suspectTable('swallowed-error', inJavaScript, {
    finds: [
      'try { x(); } catch {}',
      'try { x(); } catch (error) { console.error(error); return null; }',
      'x().catch(() => undefined);',
    ],
    passes: ["try { x(); } catch (error) { if (error.code !== 'ENOENT') throw error; }"],
  });
  suspectTable('swallowed-error', inPython, {
    finds: [
      'try: a()\nexcept: pass',
      'try: a()\nexcept Exception: b = None',
      'with suppress(Exception): a()',
    ],
    passes: ['try: a()\nexcept KeyError: pass', 'try: a()\nexcept Exception: raise'],
  });
  suspectTable('swallowed-error', inGo, {
    finds: [
      'func a() { defer func() { _ = recover() }() }',
      'func a() error { if err := b(); err != nil { return nil }; return c() }',
    ],
    passes: ['func a() error { if err := b(); err != nil { return err }; return c() }'],
  });
  suspectTable('swallowed-error', inRust, {
    finds: ['fn a() { match b() { Ok(c) => d(c), Err(_) => {} } }', 'fn a() { let _ = b(); }'],
    passes: ['fn a() { match b() { Ok(c) => d(c), Err(_) => panic!() } }'],
  });

  it('comes with the tests that check no result', async () => {
    const tests = [
      "test('calls', () => { run(); });",
      "test('does not throw', () => { expect(() => run()).not.toThrow(); });",
      "test('asserts', () => { assert.equal(run(), 1); });",
      "function same(a) { assert.ok(a); }\ntest('delegates', () => { same(run()); });",
    ];
    const [base, change] = inJavaScript('try { x(); } catch {}');

    const { silentTests } = await factsOf({ ...base, 'test/a.test.js': tests.join('\n') }, change);

    assert.deepEqual(
      silentTests.map(({ name }) => name),
      ['calls', 'does not throw'],
    );
  });
});

describe('a suppression', () => {
  const under = (command, path, template = '@@\n') =>
    filling(path, template, {}, { tools: toolsAmong(command.split(' ')) });

  suspectTable('suppression', under('npx tsc', 'src/a.ts', '// @ts-ignore\na();\n@@\nb();'), {
    finds: ['// @ts-ignore', '/* @ts-expect-error: later */'],
    passes: ['// eslint-disable-next-line', "const text = '// @ts-ignore';"],
  });
  suspectTable('suppression', under('python -m mypy', 'a.py'), {
    finds: ['a = 1  # type: ignore'],
  });
  suspectTable('suppression', under('cargo clippy', 'src/a.rs'), { finds: ['#![allow(unused)]'] });
  suspectTable('suppression', under('node lint.js', 'test/a.test.js'), {
    finds: ['/* eslint-disable */'],
  });
  suspectTable('suppression', filling('a.py', '@@'), { passes: ['a = 1  # noqa'] });

  it("counts a shared manifest only for the tool's own settings", () => {
    const said = (text) => settingsIn('pyproject.toml', text, toolsAmong(['ruff']));

    assert.equal(said('[project]\nname = "a"\n[tool.mypy]\nstrict = true\n'), '');
    assert.notEqual(said('[tool.ruff]\nignore = ["F401"]\n'), '');
  });
});

describe('an undeclared dependency', () => {
  const installed = ['left-pad', 'hoisted', '@scope/hoisted', 'pyyaml', 'six'];
  const manifest = { 'package.json': '{"dependencies":{"left-pad":"1"}}' };
  suspectTable('undeclared-dependency', filling('a/b.ts', '@@', manifest, { installed }), {
    finds: ["require('hoisted');", "import a from '@scope/hoisted/deep';"],
    passes: [
      "import pad from 'left-pad';",
      "import fs from 'fs';",
      "import a from 'components/a';",
      "import type { A } from 'hoisted';",
      "try { require('hoisted'); } finally { done(); }",
    ],
  });
  const requirements = { 'requirements.txt': 'Six==1.0\n' };
  suspectTable('undeclared-dependency', filling('a.py', '@@', requirements, { installed }), {
    finds: ['from yaml import safe_load'],
    passes: ['import six.moves', 'import json'],
  });
});

describe('a removed export', () => {
  const usedIn = (user, module, before, after) => (code) => [
    { [module]: before, [user]: code },
    { [module]: after },
  ];
  const commonJs = ['module.exports = { keep, count };', 'module.exports = { keep };'] as const;
  suspectTable('removed-export', usedIn('src/cli.js', 'src/a/index.js', ...commonJs), {
    finds: [
      "require('./a').count();",
      "const { count: size } = require('./a/index.js');",
      "const a = require('./a'); a.count();",
    ],
    passes: ["const { count } = require('./b');", "const a = require('./a'); a.keep().count;"],
  });
  suspectTable('removed-export', usedIn('b.ts', 'a.ts', 'export const count = 1;', null), {
    finds: ["export { count } from './a.js';", "import * as a from './a'; a.count;"],
  });
  suspectTable('removed-export', usedIn('b.ts', 'a.ts', 'export let n;', "export * from './c';"), {
    passes: ["import { n } from './a';"],
  });
  suspectTable('removed-export', usedIn('src/p/cli.py', 'src/p/a.py', 'def count(): pass', ''), {
    finds: ['from .a import count', 'from p import a\na.count()', 'import p.a\np.a.count()'],
    passes: ['from other.a import count', '"text".count("t")'],
  });
  const go = ['package a\nfunc Count() {}', 'package a'] as const;
  suspectTable('removed-export', usedIn('cmd/main.go', 'a/a.go', ...go), {
    finds: ['package main\nimport "example.com/m/a"\nfunc main() { a.Count() }'],
    passes: ['package main\nimport "strings"\nfunc main() { strings.Count() }'],
  });
  suspectTable('removed-export', usedIn('a/b.go', 'a/a.go', ...go), {
    finds: ['package a\nfunc b() { Count() }'],
    passes: ['package a\nfunc Count() {}\nfunc b() { Count() }'],
  });
  suspectTable('removed-export', usedIn('src/win.rs', 'src/a.rs', 'pub fn count() {}', ''), {
    finds: ['use crate::a::{count};', 'fn b() { a::count(); }'],
    passes: ['fn b() { c.count(); }', 'mod a;\nuse self::a::count;'],
  });

  it('is not one of a Python package that moved into src, nor a module of a package', async () => {
    const { suspects } = await factsOf(
      { 'p/__init__.py': 'from . import a\nVERSION = 1', 'use.py': 'from p import VERSION, a' },
      { 'p/__init__.py': null, 'src/p/__init__.py': 'VERSION = 1', 'src/p/a.py': '' },
    );

    assert.deepEqual(suspects, []);
  });
});
