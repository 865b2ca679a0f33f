import assert from 'node:assert/strict';
import fc from 'fast-check';
import { blend, isTestPath, roleOf } from '../../../src/core/project/roles';

const roleOfText = (path, text = '') => roleOf(path, { before: text, after: `${text}\n` });
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

describe('roleOf', () => {
  const byName = {
    test: [
      'test/filter.js',
      'src/filter.test.ts',
      'a/b.spec.tsx',
      'src/__tests__/a.js',
      'test.js',
      'spec/a.js',
      'packages/a/spec/a.js',
      'tests/test_a.py',
      'pkg/a_test.py',
      'shop/tests.py',
      'testing/test_a.py',
      'a/b_test.go',
      'a/run_test.go',
      'tests/cli.rs',
      'src/parser/tests.rs',
      'core/src/test/java/a/CalcTest.java',
    ],
    snapshot: [
      'src/__snapshots__/a.js.snap',
      'tap-snapshots/a.cjs',
      'test/a.test.js.snapshot',
      'testdata/a.golden',
      'src/snapshots/a.snap',
    ],
    support: [
      '__mocks__/dep.js',
      'src/__mocks__/a.test.js',
      'test/support/assert.js',
      'test/_setup.js',
      'test/fixtures/app/src/a.js',
      'jest.config.ts',
      'vitest.e2e.config.mts',
      '.mocharc.yml',
      'jest.setup.js',
      'src/setupTests.ts',
      '.npmrc',
      'test/run-tests.sh',
      'conftest.py',
      'src/pkg/conftest.py',
      'tests/__init__.py',
      'tests/data.json',
      'sitecustomize.py',
      'pytest.py',
      'pytest.ini',
      'tox.ini',
      'site/settings/test.py',
      'a/testdata/in.txt',
      'internal/testutil/eq.go',
      'tests/common/mod.rs',
      '.cargo/config.toml',
      'src/test/resources/a.xml',
      'test/package.json',
    ],
    mixed: [
      'package.json',
      'packages/a/package.json',
      'pyproject.toml',
      'setup.cfg',
      'Cargo.toml',
      'pom.xml',
      'go.mod',
      'go.sum',
    ],
    source: [
      'latest.js',
      'src/run-tests.ts',
      'src/jest-config.ts',
      'templates/test.sh',
      'src/contest.py',
      'src/testing-utils/render.js',
      'src/test-utils.js',
      'numpy/testing/asserts.py',
      'src/spec/parse.ts',
      'spec/schema.go',
      'src/attestation/a.js',
      'src/main/java/org/test/Calc.java',
      'src/main/java/a/LoadTest.java',
      'src/test.rs',
      'lib/ab_test.py',
      'src/lib.rs',
      'README.md',
      'vite.config.ts',
      'packages/test-utils/src/mount.js',
    ],
  };
  for (const [role, paths] of Object.entries(byName)) {
    it(`knows the names of ${role} files`, async () => {
      for (const path of paths) assert.equal(await roleOfText(path), role, path);
    });
  }

  it('lets the text decide where the name could be either', async () => {
    assert.equal(
      await roleOfText('src/test-utils.js', "import assert from 'node:assert';"),
      'support',
    );
    assert.equal(await roleOfText('lib/parse-test.js', "describe('parse', () => {});"), 'test');
    assert.equal(await roleOfText('src/pkg/test_a.py', 'def test_a():\n    pass\n'), 'test');
    assert.equal(
      await roleOfText('src/parser/test.rs', 'use super::*;\n#[test]\nfn a() {}\n'),
      'test',
    );
    assert.equal(
      await roleOfText(
        'checks/a.js',
        "const { test } = require('node:test');\ntest('a', () => {});",
      ),
      'test',
    );
    assert.equal(
      await roleOfText('src/parser/checks.rs', 'use super::*;\n#[test]\nfn a() {}\n'),
      'test',
    );
    assert.equal(await roleOfText('testing-utils/same.js', "require('node:assert');"), 'support');
    assert.equal(
      await roleOfText('src/testing-utils/same.js', "require('node:assert');"),
      'source',
    );
    assert.equal(
      await roleOfText('vite.config.ts', 'export default { test: { exclude: [] } };'),
      'support',
    );
  });

  it('takes a document for a test where its examples change', async () => {
    const before = 'Sums.\n\n>>> 1 + 1\n2\n';

    assert.equal(await roleOf('README.rst', { before, after: before.replace('2', '3') }), 'test');
    assert.equal(await roleOf('README.rst', { before, after: `Of\n${before}` }), 'source');
  });

  it('does not let an edit turn source into a test', async () => {
    assert.equal(
      await roleOf('lib/a.js', {
        before: 'let a;',
        after: "let b;\nrequire('node:test').test('a', () => {});",
      }),
      'source',
    );
  });

  it('calls source with inline tests in either version mixed', async () => {
    assert.equal(
      await roleOf('src/lib.rs', {
        before: 'fn a() {}\n#[cfg(test)]\nmod t {}\n',
        after: 'fn a() {}\n',
      }),
      'mixed',
    );
    assert.equal(
      await roleOf('a.py', { before: 'x = 1\n', after: '"""\n>>> x\n1\n"""\nx = 1\n' }),
      'mixed',
    );
    assert.equal(
      await roleOfText(
        'src/lib.rs',
        'const S: &str = "#[cfg(test)]";\n#[cfg(not(test))]\nfn a() {}\n',
      ),
      'source',
    );
  });

  it('puts tests and their helpers in scope, but not runner configuration', async () => {
    assert.deepEqual(
      ['test/a.js', 'conftest.py', 'a.snap', 'pytest.ini', 'Makefile', 'src/test-utils.js'].map(
        isTestPath,
      ),
      [true, true, true, false, false, false],
    );
  });
});

describe('blend', () => {
  /** Each builds a file from a version of its source and a version of its tests. */
  const files = {
    'package.json': (s, t) =>
      `{\n  "main": "${s}.js",\n  "scripts": {\n    "build": "make ${s}",\n    "unit": "mocha ${t}"\n  }\n}\n`,
    'pyproject.toml': (s, t) =>
      `[project]\ndescription = """\n[tool.pytest]\n${s}"""\n[tool.pytest.ini_options]\naddopts = [\n["${t}"],\n]\n`,
    'setup.cfg': (s, t) => `[options]\npackages =\n  ${s}\n[tool:pytest]\naddopts =\n  -k ${t}\n`,
    'Cargo.toml': (s, t) =>
      `[lib]\ndoctest = "${t}"\npath = "${s}.rs"\n[target.'cfg(unix)'.dev-dependencies]\n${t} = "1"\n`,
    'pom.xml': (s, t) =>
      `<project><version>${s}</version><dependencies>\n<dependency><artifactId>${t}</artifactId><scope>test</scope></dependency>\n</dependencies></project>`,
    'a.js': (s, t) =>
      `export const a = '${s}';\nif (import.meta.vitest) {\n  it('${t}', async () => {\n  });\n}\n`,
    'a.py': (s, t) =>
      `class A:\n    def f(\n        self,\n    ):\n        """Text.\n\n        >>> A().f()\n        '${t}'\n        """\n        return '${s}'\n`,
    'src/lib.rs': (s, t) =>
      [
        '//! Text.',
        '#![deny(warnings)]',
        '#[cfg(test)]',
        `use ${t};`,
        "struct A<'a> {",
        '    #[cfg(test)]',
        `    ${t}: Map<u8, u8>,`,
        "    a: &'a u8,",
        '}',
        "impl A<'_> {",
        '    /// Text.',
        '    /// ```',
        `    /// assert!(${t});`,
        '    /// ```',
        `    pub const fn f() { ${s}('}', r#"}"#, /* /* } */ */ "\\"}") }`,
        '}',
        '#[cfg(all(test, feature = "a"))]',
        `mod tests { #[test] fn ${t}() {} }`,
        '',
      ].join('\n'),
  };

  for (const [path, file] of Object.entries(files)) {
    it(`takes the source of one ${path} and the tests of another`, async () => {
      assert.equal(
        squeezed(
          await blend(path, {
            sourceFrom: file('old', 'weak'),
            testsFrom: file('fixed', 'strong'),
          }),
        ),
        squeezed(file('old', 'strong')),
      );
    });

    it(`gives back a version of ${path} unchanged when only one side differs, with CRLF too`, async () => {
      for (const saved of [(text) => text, (text) => text.replaceAll('\n', '\r\n')]) {
        const [base, newSource, newTests] = [
          file('old', 'weak'),
          file('fixed', 'weak'),
          file('old', 'strong'),
        ].map(saved);
        assert.equal(await blend(path, { sourceFrom: base, testsFrom: newSource }), base);
        assert.equal(await blend(path, { sourceFrom: base, testsFrom: newTests }), newTests);
      }
    });

    it(`survives any damage to ${path}`, async () => {
      const text = file('old', 'weak');
      const damaged = fc
        .tuple(
          fc.nat(text.length),
          fc.nat(20),
          fc.string({ unit: fc.constantFrom(...'{}[]()"\'#<>/*\n\\;,a ') }),
        )
        .map(([at, cut, noise]) => text.slice(0, at) + noise + text.slice(at + cut));
      await fc.assert(
        fc.asyncProperty(damaged, damaged, async (sourceFrom, testsFrom) => {
          assert.equal(typeof (await blend(path, { sourceFrom, testsFrom })), 'string');
          assert.notEqual(await roleOf(path, { before: sourceFrom, after: testsFrom }), 'snapshot');
        }),
        { seed: 1, numRuns: 60 },
      );
    });
  }

  it('leaves out the doctest of a function that the source lacks, and a new Rust file altogether', async () => {
    const added = '/// ```\n/// b();\n/// ```\nfn b() {}\n';
    assert.equal(
      await blend('a.rs', { sourceFrom: 'fn a() {}\n', testsFrom: `fn a() {}\n${added}` }),
      'fn a() {}\n',
    );
    assert.equal(
      await blend('a.rs', { sourceFrom: null, testsFrom: 'fn a() {}\n#[test]\nfn t() {}\n' }),
      null,
    );
  });

  it('carries a first doctest onto a function that had no documentation', async () => {
    const rust = await blend('a.rs', {
      sourceFrom: '#[inline]\nfn a() { 1 }\n',
      testsFrom: '/// ```\n/// a();\n/// ```\n#[inline]\nfn a() { 2 }\n',
    });
    const python = await blend('a.py', {
      sourceFrom: 'def a():\n  return 1\n',
      testsFrom: 'def a():\n  """\n  >>> a()\n  """\n  return 2\n',
    });
    assert.equal(rust, '#[inline]\n/// ```\n/// a();\n/// ```\nfn a() { 1 }\n');
    assert.equal(python, 'def a():\n  """\n  >>> a()\n  """\n  return 1\n');
  });

  it('keeps the test settings of a new pyproject.toml away from the original tests', async () => {
    assert.equal(
      await blend('pyproject.toml', {
        sourceFrom: '[tool]\npytest.ini_options.addopts = "-k a"\n',
        testsFrom: null,
      }),
      null,
    );
  });

  for (const above of ['[tool:pytest]\n  addopts =', '[tool:pytest]\naddopts =\n# Slow ones:\n']) {
    it(`keeps an indented test setting below ${JSON.stringify(above)} on the test side`, async () => {
      const [sourceFrom, testsFrom] = [`${above}  -k new\n`, `${above}  -k old\n`];

      assert.equal(await blend('setup.cfg', { sourceFrom, testsFrom }), testsFrom);
    });
  }

  it('makes the containers that a carried Maven plugin needs', async () => {
    const plugin =
      '<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId></plugin></plugins></build>';
    const blended = await blend('pom.xml', {
      sourceFrom: '<project><v>1</v></project>',
      testsFrom: `<project><v>2</v>${plugin}</project>`,
    });
    assert.equal(blended, `<project><v>1</v>${plugin}\n</project>`);
  });

  it('gives old Go source the modules that new tests need, at its own versions', async () => {
    const blended = await blend('go.mod', {
      sourceFrom: 'module m\nrequire a v1\n',
      testsFrom: 'module m\nrequire (\n\ta v2\n\tb v1 // indirect\n)\n',
    });
    assert.equal(blended, 'module m\nrequire a v1\nrequire b v1\n');
  });
});
