// Marks and emptied functions, in the real toolchain of each language.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { linesRun } from '../../src/core/checks';
import { changedProject } from '../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../support/project';
import {
  describeWith,
  describeWithPackage,
  succeeds,
  TOOLCHAIN_MODULES,
} from '../support/toolchains';

/** The lines that the proving test did not run are those that end in `unrun`. */
function assertLines(run, source, testFiles) {
  const { request } = checkOf(run, 'fix-proven').evidence.at(-1);
  const lines = linesRun(run.session.state, request.only);
  assert.equal(lines.kind, 'measured', checkOf(run, 'fix-proven').detail);

  const unrun = lines.statements.filter(({ reach }) => reach === 'unrun').map(({ line }) => line);
  const expected = source.split('\n').flatMap((text, at) => (/unrun$/.test(text) ? [at + 1] : []));
  assert.deepEqual(unrun, expected);
  assert.deepEqual(lines.functions.find(({ name }) => /^clamp$/i.test(name)).testFiles, testFiles);
}

function assertNoticesEmptying(run) {
  assertVerified(run);
  assert.equal(run.kind, 'feature');
  assert.match(checkOf(run, 'fix-proven').detail, /fails again when .* emptied/);
}

describeWithPackage('jest', () => {
  it('measures lines behind a mock of the file system', async () => {
    const source = `'use strict'
exports.clamp = function (n, top) {
  if (this !== undefined) throw new Error('not strict')
  if (n > top) return top
  else return n + 0 // unrun
}
`;
    const test = (name, n, value) =>
      `jest.mock('fs');\nconst { clamp } = require('./calc');\ntest('${name}', () => expect(clamp(${n}, 5)).toBe(${value}));\n`;
    const base = {
      '.gitignore': 'node_modules\n',
      'package.json': '{"scripts":{"test":"jest"},"jest":{"transform":{}}}',
      'calc.js': source.replace(/ {2}if \(n[^}]*/, '  return n\n'),
      'small.test.js': test('small', 1, 1),
    };
    const project = changedProject(base, {
      'calc.js': source,
      'large.test.js': test('large', 9, 5),
    });
    symlinkSync(TOOLCHAIN_MODULES, join(project.root, 'node_modules'), 'junction');

    const run = await project.check();

    assertVerified(run);
    assertLines(run, source, ['large.test.js']);
  });
});

describe('lines run under node:test', () => {
  const head = "const { test } = require('node:test');\nconst assert = require('node:assert');\n";
  const base = {
    'cli.mjs': '#!/usr/bin/env node\nconsole.log(1);\n',
    'calc.js': 'exports.one = function () {\n  return 1;\n};\n',
    'old.test.js': `${head}test('one', () => assert.equal(require('./calc').one(), 1));\n`,
  };

  it('follows a child process with an empty environment', async () => {
    const output =
      "require('node:child_process').execFileSync(process.execPath, ['cli.mjs'], { env: {} })";
    const change = {
      'cli.mjs': base['cli.mjs'].replace('1', '2'),
      'new.test.js': `${head}test('two', () => assert.equal(Number(${output}), 2));\n`,
    };

    const run = await changedProject(base, change, 'node --test').check();

    assertVerified(run);
    assert.doesNotMatch(checkOf(run, 'fix-proven').detail, /not measured/);
  });

  it('refuses a change that only an old test of the same file runs', async () => {
    const look = "test('looks', () => assert.match(`${require('./calc').one}`, /fixed/));\n";
    const change = {
      'calc.js': base['calc.js'].replace('return 1', "return 'fixed' && 1"),
      'old.test.js': base['old.test.js'] + look,
    };

    const run = await changedProject(base, change, 'node --test').check();

    assertUnverified(run, { 'fix-proven': 'fail' });
    assert.match(
      checkOf(run, 'fix-proven').detail,
      /runs none of the changed code \(`calc.js:2`\)/,
    );
  });
});

describeWith(
  'lines run under pytest',
  () => succeeds('python3', '-m', 'pytest', '--version'),
  () => {
    const head = '"""Sums."""\nfrom __future__ import annotations\n';
    const test = (name, claim) => `import calc\ndef test_${name}(): assert ${claim}\n`;
    const base = {
      'pytest.ini': '[pytest]\npythonpath = .\n',
      'calc.py': `${head}def clamp(n, top): return n\n`,
      'tests/test_small.py': test('small', 'calc.clamp(1, 5) == 1 and calc.__doc__'),
    };

    it('measures simple and compound statements', async () => {
      const source = `${head}def clamp(n, top):
\t"""Keeps its docstring."""
\tif n > top: return top
\ttry:  # unrun
\t\treturn n  # unrun
\tfinally:
\t\tpass  # unrun
`;
      const large = test('large', 'calc.clamp(9, 5) == 5 and calc.clamp.__doc__');

      const run = await changedProject(base, {
        'calc.py': source,
        'tests/test_large.py': large,
      }).check();

      assertVerified(run);
      assertLines(run, source, ['tests/test_large.py']);
    });

    it('empties a new function', async () => {
      const change = {
        'calc.py': `${base['calc.py']}def double(n):\n    for _ in [0]:\n        return n * 2\n`,
        'tests/test_double.py': test('double', 'calc.double(2) == 4'),
      };

      assertNoticesEmptying(await changedProject(base, change).check({ kind: 'feature' }));
    });
  },
);

describeWith(
  'lines run under go test',
  () => succeeds('go', 'version'),
  () => {
    const test = (name, setUp, condition) =>
      `package calc\nimport "testing"\nfunc ${name}(t *testing.T) { if ${setUp}; ${condition} { t.Fatal("wrong") } }\n`;
    const base = {
      'go.mod': 'module calc\n\ngo 1.18\n',
      'calc.go': 'package calc\nfunc Clamp(n, top int) int { return n }\n',
      'small_test.go': test('TestSmall', 'n := Clamp(1, 5)', 'n != 1'),
    };

    it('measures branches and cases', async () => {
      const source = `package calc
const least = 0
func Clamp(n, top int) int {
	if n > top {
		return top
	} else if n < least { // unrun
		return least // unrun
	}
	switch { // unrun
	default:
		return n // unrun
	}
}
`;
      const large = test('TestLarge', 'n := Clamp(9, 5)', 'n != 5');

      const run = await changedProject(base, { 'calc.go': source, 'large_test.go': large }).check();

      assertVerified(run);
      assertLines(run, source, ['large_test.go']);
    });

    it('empties new functions, whatever their results', async () => {
      const change = {
        'half.go':
          'package calc\nfunc Half(n int) (int, error) { return n / two(), nil }\nfunc two() int { return 2 }\n',
        'half_test.go': test('TestHalf', 'n, _ := Half(4)', 'n != 2'),
      };

      assertNoticesEmptying(await changedProject(base, change).check({ kind: 'feature' }));
    });
  },
);

describeWith(
  'lines run under cargo test',
  () => succeeds('cargo', '--version'),
  () => {
    const head = '#![no_std]\n#![deny(warnings, rust_2018_idioms, unused_qualifications)]\n';
    const test = (name, call, value) =>
      `#[test]\nfn ${name}() { assert_eq!(calc::${call}, ${value}); }\n`;
    const base = {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml':
        '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      'src/lib.rs': `${head}pub fn clamp(n: i32, _top: i32) -> i32 { n + 0 }\n`,
      'tests/calc.rs': test('small', 'clamp(1, 5)', 1),
    };

    it('measures under no_std and deny(warnings), beside a const fn', async () => {
      const source = `${head}const fn same(n: i32) -> i32 { n }
pub fn clamp(n: i32, top: i32) -> i32 {
    #[allow(unused_parens)]
    let is_over = (n > top);
    match is_over {
        true => same(top),
        false => n, // unrun
    }
}
`;
      const tests = base['tests/calc.rs'] + test('large', 'clamp(9, 5)', 5);

      const run = await changedProject(base, {
        'src/lib.rs': source,
        'tests/calc.rs': tests,
      }).check();

      assertVerified(run);
      assertLines(run, source, undefined);
    });

    it('empties a new function, and not the tests in its file', async () => {
      const change = {
        'src/lib.rs': `${base['src/lib.rs']}pub mod parts;\n`,
        'src/parts.rs': `pub fn half(n: i32) -> Result<(i32, &'static str), ()> { Ok((n / 2, "")) }
#[cfg(test)]
mod tests {
    #[test]
    fn halves() { assert_eq!(super::half(4), Ok((2, ""))); }
}
`,
      };

      assertNoticesEmptying(await changedProject(base, change).check({ kind: 'feature' }));
    });
  },
);
