import assert from 'node:assert/strict';
import { changedProject } from '../support/changed-project';
import { assertVerified, checkOf } from '../support/project';
import { describeWith, succeeds } from '../support/toolchains';

/** Renames in every path and text, as an editor would. */
async function assertRenameIsVerified(base, rename) {
  const change = {};
  for (const [path, text] of Object.entries(base)) {
    change[path] = null;
    change[rename(path)] = rename(text);
  }
  const run = await changedProject(base, change).check({ kind: 'refactor' });
  assertVerified(run);
  assert.match(checkOf(run, 'fix-proven').detail, /^The same .* changed function\. Renamed/);
}

describeWith(
  'a refactoring under pytest',
  () => succeeds('python3', '-m', 'pytest', '--version'),
  () => {
    it('renames a module, its function and their test', () =>
      assertRenameIsVerified(
        {
          'pytest.ini': '[pytest]\npythonpath = .\n',
          'clamps.py': 'def clamp(n, top):\n    return min(n, top)\n',
          'tests/test_clamps.py':
            'import clamps\ndef test_clamp():\n    assert clamps.clamp(9, 5) == 5\n',
        },
        (text) => text.replaceAll('clamp', 'limit'),
      ));
  },
);

describeWith(
  'a refactoring under go test',
  () => succeeds('go', 'version'),
  () => {
    it('renames a function and its test', () =>
      assertRenameIsVerified(
        {
          'go.mod': 'module calc\n\ngo 1.18\n',
          'calc.go': 'package calc\nfunc Twice(n int) int { return 2 * n }\n',
          'calc_test.go':
            'package calc\nimport "testing"\nfunc TestTwice(t *testing.T) { if Twice(2) != 4 { t.Fatal("Twice") } }\n',
        },
        (text) => text.replaceAll('Twice', 'Double'),
      ));
  },
);

describeWith(
  'a refactoring under cargo test',
  () => succeeds('cargo', '--version'),
  () => {
    it('renames a module with inline tests, and its function', () =>
      assertRenameIsVerified(
        {
          '.gitignore': 'target\nCargo.lock\n',
          'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
          'src/lib.rs': 'pub mod clamps;\n',
          'src/clamps.rs':
            'pub fn clamp(n: i32) -> i32 { n.min(5) }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn large() { assert_eq!(clamp(9), 5); }\n}\n',
        },
        (text) => text.replaceAll('clamp', 'limit'),
      ));
  },
);
