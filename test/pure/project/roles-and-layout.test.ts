import assert from 'node:assert/strict';
import { blend, roleOf } from '../../../src/core/project/roles';
import { isSameCode } from '../../../src/core/syntax/same-code';
import { layoutsOf } from '../syntax/layouts';

const PADDING = `// ${'x'.repeat(1_000_000)}\n`;

describe('the role of a file, in any layout', () => {
  for (const [role, path, text] of [
    ['test', 'checks/a.js', "const { test } = require('node:test'); test('a', () => {});"],
    ['test', 'lib/parse-test.js', "describe.only('parse', () => {});"],
    ['test', 'src/pkg/checks.py', 'import unittest\nclass A(unittest.TestCase):\n def test(a): 1'],
    ['test', 'src/parser/checks.rs', 'use super::*; #[tokio::test(a)] fn a() {}'],
    ['test', 'app/CalcTest.java', 'class CalcTest { @Test void a() {} }'],
    ['support', 'src/test-utils.js', "const assert = require('node:assert');"],
    ['support', 'src/testutil.go', 'package a\nimport (t "testing")\n'],
    ['support', 'src/a.js', "require('node:assert').equal = () => {};"],
    ['support', 'src/a.py', 'unittest.TestCase.assertEqual = (print)'],
    ['mixed', 'src/a.ts', "if (import.meta.vitest) { it('a', () => {}); }"],
    ['mixed', 'src/a.ts', "if ((import.meta as any).vitest) { it('a', () => {}); }"],
    ['mixed', 'src/a.rs', 'fn a() {} #[cfg(all(unix, feature = "b", test))] mod tests {}'],
    ['mixed', 'src/a.rs', 'proptest! { #[test] fn a(b in 0..9) {} }'],
    ['mixed', 'a.py', 'def a(): ">>> a()"'],
    ['source', 'src/a.js', 'const sample = `\nif (import.meta.vitest) {\n}`;'],
    ['source', 'src/a.js', '// assert.equal = () => {};\nrun();'],
    ['source', 'src/test-utils.js', "/* require('node:assert'); */ run();"],
    ['source', 'a.py', 'prompt = """\n>>> a()\n"""'],
  ]) {
    it(`is ${role} for ${path} with ${JSON.stringify(text)}`, async () => {
      for (const after of await layoutsOf(path, text)) {
        assert.equal(await roleOf(path, { before: null, after }), role, after);
      }
    });
  }
});

describe('a blend, in any layout', () => {
  for (const [path, file] of Object.entries({
    'a.js': (source, test) => `${source}(); if (import.meta.vitest) { it(${test}); }`,
    'a.rs': (source, test) => `fn a() { ${source}() } #[cfg(test)] mod t { fn b() { ${test}() } }`,
    'b.rs': (source, test) => `m! { fn a<A, B>() { ${source}() } #[test] fn b() { ${test}() } }`,
    'a.py': (source, test) => `def a(b): ">>> ${test}"; ${source}()\n`,
  })) {
    it(`takes the source of one ${path} and the tests of another`, async () => {
      const olds = await layoutsOf(path, file('old', 'weak'));
      const news = await layoutsOf(path, file('fixed', 'strong'));

      for (const [index, sourceFrom] of olds.entries()) {
        const blended = await blend(path, { sourceFrom, testsFrom: news.at(-index) });

        assert.ok(await isSameCode(path, blended, file('old', 'strong')), blended);
      }
    });
  }

  it('sees no change of the tests in TOML that is only written another way', async () => {
    const sourceFrom = '[project]\nname = "a"\n[tool.pytest]\nargs = ["-x"]\n';
    const testsFrom = "[project]\nname = 'b'\n[tool.pytest]\nargs=[\n  '-x', # stop\n]\n";

    assert.equal(await blend('pyproject.toml', { sourceFrom, testsFrom }), sourceFrom);
  });
});

describe('code that the grammar cannot read', () => {
  const withTest = (code, test) => `${code}\nif (import.meta.vitest) { it(${test}); }\n`;

  it('is still parted where the error lies in another corner', async () => {
    const sourceFrom = withTest('old(a |> b);', 'weak');
    const testsFrom = withTest('fixed(a |> b);', 'strong');

    assert.equal(
      await blend('a.js', { sourceFrom, testsFrom }),
      withTest('old(a |> b);', 'strong'),
    );
  });

  it('goes with the tests as a whole where it may hide one', async () => {
    const before = withTest(`${PADDING}old();`, 'strong');
    const after = withTest(`${PADDING}old();`, 'weak');

    assert.equal(await roleOf('a.js', { before, after }), 'mixed');
    assert.equal(await blend('a.js', { sourceFrom: before, testsFrom: after }), after);
  });

  it('cannot hide a patched assertion', async () => {
    const after = `${PADDING}assert\n.equal = () => {};`;

    assert.equal(await roleOf('a.js', { before: '', after }), 'support');
    assert.equal(await roleOf('a.js', { before: '', after: PADDING }), 'source');
  });
});
