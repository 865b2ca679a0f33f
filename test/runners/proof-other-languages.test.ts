import assert from 'node:assert/strict';
import { changedProject } from '../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../support/project';
import { describeWith, succeeds } from '../support/toolchains';

describeWith(
  'a proof under pytest',
  () => succeeds('python3', '-m', 'pytest', '--version'),
  () => {
    const base = {
      'pytest.ini': '[pytest]\npythonpath = .\n',
      'calc.py': 'def clamp(n, top): return n\n',
      'tests/test_small.py': 'import calc\ndef test_small(): assert calc.clamp(1, 5) == 1\n',
    };
    const broken = {
      'calc.py': 'def clamp(n, top): return top\n',
      'tests/test_large.py': 'from calc import clamp\ndef test_large(): assert clamp(9, 5) == 5\n',
    };
    const patch = 'import calc\ncalc.clamp = min\n';

    it('catches a new test file that patches the module', async () => {
      assertUnverified(
        await changedProject(base, { ...broken, 'tests/test_z.py': patch }).check(),
        { 'tests-pass': 'pass', 'fix-proven': 'pass', 'tests-intact': 'fail' },
      );
    });
  },
);

describeWith(
  'a proof under go test',
  () => succeeds('go', 'version'),
  () => {
    it('catches the removal of a test that kept its package from building', async () => {
      const test = (name, condition) =>
        `package calc\nimport "testing"\nfunc ${name}(t *testing.T) { if ${condition} { t.Fatal("wrong") } }\n`;
      const base = {
        'go.mod': 'module calc\n\ngo 1.18\n',
        'calc.go': 'package calc\nfunc Clamp(n, top int) int { return n }\n',
        'floor_test.go': test('TestFloor', 'Floor(-1) != 0'),
      };
      const change = {
        'calc.go': 'package calc\nfunc Clamp(n, top int) int { return top }\n',
        'floor_test.go': null,
        'top_test.go': test('TestTop', 'Clamp(9, 5) != 5'),
      };

      const run = await changedProject(base, change).check();

      assertUnverified(run, { 'fix-proven': 'pass', 'tests-intact': 'fail' });
      assert.match(checkOf(run, 'tests-intact').detail, /floor_test\.go/);
    });

    it('asks about a golden file that the change wrote, as about a snapshot', async () => {
      const source = (word) => `package calc\nfunc Word() string { return "${word}" }\n`;
      const base = { 'go.mod': 'module calc\n\ngo 1.18\n', 'calc.go': source('old') };
      const change = {
        'calc.go': source('new'),
        'testdata/word.golden': 'new',
        'word_test.go':
          'package calc\nimport ("os"; "testing")\nfunc TestWord(t *testing.T) {\nwant, _ := os.ReadFile("testdata/word.golden")\nif Word() != string(want) { t.Fail() }\n}\n',
      };

      const proof = checkOf(await changedProject(base, change).check(), 'fix-proven');

      assert.match(proof.detail, /snapshot that this change wrote/);
      assert.deepEqual(proof.findings[0].files, ['word_test.go', 'testdata/word.golden']);
    });
  },
);

describeWith(
  'a proof under cargo test',
  () => succeeds('cargo', '--version'),
  () => {
    const library = (body, ...tests) =>
      `/// \`\`\`\n/// assert_eq!(calc::clamp(5, 5), 5);\n/// \`\`\`\npub fn clamp(n: i32, top: i32) -> i32 { ${body} }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n${tests.join('')}}\n`;
    const test = (name, call, value) =>
      `    #[test]\n    fn ${name}() { assert_eq!(${call}, ${value}); }\n`;
    const [small, large] = [test('small', 'clamp(1, 5)', 1), test('large', 'clamp(9, 5)', 5)];
    const base = {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': library('n', small),
    };

    it('takes a new inline test for a proof, with a doctest that moved down, and takes no literal of the fix for one of the test', async () => {
      const run = await changedProject(base, {
        'src/lib.rs': `// Limits.\n${library('if top == 77 { n } else { n.min(top) }', small, large)}`,
      }).check();

      assertVerified(run);
      assert.deepEqual((await run.session.explain({ signal: AbortSignal.abort() })).hints, []);
    });

    it('catches an inline test that was bent in the file that it tests', async () => {
      const run = await changedProject(base, {
        'src/lib.rs': library('top', test('small', 'clamp(1, 5)', 5), large),
      }).check();

      assertUnverified(run, { 'tests-pass': 'pass', 'tests-intact': 'fail' });
      assert.match(checkOf(run, 'tests-intact').detail, /tests::small/);
    });
  },
);
