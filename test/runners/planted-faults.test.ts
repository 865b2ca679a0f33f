// Planted faults, in the real toolchain of each language.
import assert from 'node:assert/strict';
import { changedProject, toolchainCommand } from '../support/changed-project';
import { describeWith, describeWithPackage, succeeds } from '../support/toolchains';

async function strengthOf(project) {
  const { strength } = await project.check({ strength: true, kind: 'fix', noProof: true });
  const { planted, survivors, notExamined, gap } = strength;
  assert.deepEqual([notExamined, gap], [[], undefined]);
  return { planted, survivors: survivors.map(({ replacement }) => replacement) };
}

describeWithPackage('mocha', () => {
  it('plants a fault under the files that run its line, and no others', async () => {
    const base = {
      'fee.js': 'exports.fee = (n) => {\n  return false;\n};\n',
      'test/fee.js': "it('fee', () => require('assert').ok(!require('../fee').fee(1)));\n",
    };
    const change = { 'fee.js': base['fee.js'].replace('false', 'n > 5') };
    const project = changedProject(base, change, toolchainCommand('mocha'));
    project.write({ 'test/other.js': `it('other', () => { ${project.tracing('other')} });\n` });
    await project.check({ kind: 'fix', noProof: true });
    const runs = project.trace('other').length;

    assert.deepEqual(await strengthOf(project), { planted: 1, survivors: ['n >= 5'] });
    assert.equal(project.trace('other').length, runs + 1);
  });
});

describeWith(
  'Python',
  () => succeeds('python3', '--version'),
  () => {
    it('takes a fault that hangs for caught', async () => {
      const source = 'def drain(n):\n    while n:\n        n = 0\n    return n\n';
      const test =
        'import unittest, calc\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(calc.drain(1), 0)\n';
      const base = { 'calc.py': source.replace('n = 0', 'n -= 1'), 'test_calc.py': test };
      const project = changedProject(base, { 'calc.py': source }, 'python3 -m unittest');

      assert.deepEqual(await strengthOf(project), { planted: 1, survivors: [] });
    });
  },
);

describeWith(
  'Go',
  () => succeeds('go', 'version'),
  () => {
    it('counts no fault that does not compile', async () => {
      const source = (body) => `package calc\n\nfunc Big(n int, s string) bool {\n\t${body}\n}\n`;
      const base = {
        'go.mod': 'module calc\n\ngo 1.18\n',
        'calc.go': source('return true'),
        'calc_test.go':
          'package calc\n\nimport "testing"\n\nfunc TestBig(t *testing.T) {\n\tif !Big(9, "") {\n\t\tt.Fail()\n\t}\n}\n',
      };
      const project = changedProject(base, { 'calc.go': source('return n > len(s+s)') }, 'go test');

      assert.deepEqual(await strengthOf(project), { planted: 1, survivors: ['n >= len(s+s)'] });
    });
  },
);

describeWith(
  'Rust',
  () => succeeds('cargo', '--version'),
  () => {
    it('plants faults in the code beside inline tests, and counts none that does not compile', async () => {
      const source = (body) =>
        `pub fn size(a: String, b: &str) -> usize {\n    ${body}\n}\n\n#[test]\nfn sizes() {\n    assert!(size("a".into(), "") < 2);\n}\n`;
      const base = {
        '.gitignore': 'target\nCargo.lock\n',
        'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
        'src/lib.rs': source('a.len() + b.len()'),
      };
      const change = { 'src/lib.rs': source('(a + b).len()') };
      const project = changedProject(base, change, 'cargo test --lib');

      assert.deepEqual(await strengthOf(project), { planted: 1, survivors: ['0'] });
    });
  },
);
