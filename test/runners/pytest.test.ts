import assert from 'node:assert/strict';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, writeFiles } from '../support/folders';
import { runPython } from '../support/python';
import { describeWith, outcomes, succeeds } from '../support/toolchains';

const PYTEST = 'python3 -m pytest';
const CALC = 'def clamp(n, top):\n    return n\n';
const TWO_FILES = {
  'calc.py': CALC,
  'tests/test_a.py':
    'from calc import clamp\ndef test_large():\n    assert clamp(9, 5) == 5\ndef test_small():\n    assert clamp(1, 5) == 1\n',
  'tests/test_b.py': 'def test_other():\n    pass\n',
};
const ALL = [
  'tests/test_a.py: test_large: failure',
  'tests/test_a.py: test_small: passed',
  'tests/test_b.py: test_other: passed',
];

describeWith(
  'pytest',
  () => succeeds('python3', '-m', 'pytest', '--version'),
  () => {
    it('reports each test in full, but none of a pytest that a test starts, and leaves nothing behind', async () => {
      const root = tempFolder({
        'inner/check.py': 'def test_inner(): assert False\n',
        'test_a.py': `import pytest, subprocess, sys, unittest
class TestGroup:
    @pytest.mark.parametrize("text", ["a::b", "é ]"])
    def test_param(self, text): pass
@pytest.mark.parametrize("args, want", [([], "1 MB"), ([], [])])
def test_row(args, want): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_expected(): assert False
@pytest.mark.xfail
def test_unexpected(): pass
@pytest.fixture
def leaky():
    yield
    raise OSError("leak")
def test_teardown(leaky): pass
def test_starts_pytest(): assert subprocess.call([sys.executable, "-m", "pytest", "-pno:cacheprovider", "inner/check.py"]) == 1
class Old(unittest.TestCase):
    def test_subtests(self):
        for n in (1, 2):
            with self.subTest(n=n): self.assertEqual(n, 2)
`,
      });

      const report = await runPython(root, PYTEST);

      assert.deepEqual(
        outcomes(report).map((line) => line.replace('test_a.py: ', '')),
        [
          'Old::test_subtests: failure',
          'TestGroup::test_param[\\xe9 ]]: passed',
          'TestGroup::test_param[a::b]: passed',
          'test_expected: todo',
          'test_row[args-1 MB]: passed',
          'test_row[args1-want1]: passed',
          'test_skipped: skipped',
          'test_starts_pytest: passed',
          'test_teardown: failure',
          'test_unexpected: todo',
        ],
      );
      assert.deepEqual(
        [report.runners, report.gap, readdirSync(root)],
        [['pytest'], undefined, ['inner', 'test_a.py']],
      );
    });

    it('tells a test that reaches for something new from a bug in the code under test', async () => {
      const root = tempFolder({
        'calc.py': `import functools
def logged(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs): return f(*args, **kwargs)
    return wrapper
@logged
def clamp(n): return None
def crash(): return functools.missing
def miscall(): return clamp.__wrapped__(1, top=2)
def example():
    """
    >>> import calc; calc.new()
    """
def wrong():
    """
    >>> wrong()
    1
    """
`,
        'test_a.py': `import calc, pytest
from unittest import mock
def test_new_function(): calc.new()
def test_new_import(): from calc import new
def test_new_parameter(): calc.clamp(1, top=2)
def test_new_patched():
    with mock.patch("calc.new"): pass
def test_new_asked(): assert hasattr(calc, "new")
def test_new_caught():
    with pytest.raises(Exception, match="bad input"): calc.new()
def test_bug_crash(): calc.crash()
def test_bug_miscall(): calc.miscall()
def test_bug_none(): calc.clamp(1).real
def test_bug_not_raised():
    with pytest.raises(ValueError): calc.clamp(1)
def test_fixture(absent): pass
`,
      });

      const report = await runPython(root, `${PYTEST} --doctest-modules`);

      const named = (kind) =>
        report.tests
          .filter(({ failure }) => failure?.kind === kind)
          .map(({ name }) => name)
          .sort();
      assert.deepEqual(named('failure'), [
        'calc.wrong',
        'test_bug_crash',
        'test_bug_miscall',
        'test_bug_none',
        'test_bug_not_raised',
      ]);
      assert.deepEqual(named('load'), ['test_fixture']);
      assert.equal(named('missing-symbol').length, 7);
      assert.deepEqual(
        report.tests.find(({ name }) => name === 'test_bug_crash').failure.location,
        { file: 'calc.py', line: 8 },
      );
    });

    it('runs the other files after one that cannot be collected, which is an error and no test', async () => {
      const report = await runPython(
        tempFolder({ ...TWO_FILES, 'tests/test_0.py': 'from calc import new\n' }),
        PYTEST,
      );

      assert.deepEqual(outcomes(report), ALL);
      assert.deepEqual(
        report.errors.map(({ file, failure }) => [file, failure.kind]),
        [['tests/test_0.py', 'load']],
      );
      assert.match(report.errors[0].failure.message, /ImportError: cannot import name 'new'/);
    });

    const earlyEnds = {
      'the source exits with status 0': [{ 'calc.py': 'import os\nos._exit(0)\n' }, ''],
      'a test ends the session with status 0': [
        { 'tests/test_0.py': 'import pytest\ndef test_0(): pytest.exit("", 0)\n' },
        '',
      ],
      'it stops at the first failure': [{}, '-x'],
      'it only collects': [{}, '--collect-only'],
      'a conftest does not load': [{ 'conftest.py': 'from calc import new\n' }, ''],
    };
    for (const [when, [files, options]] of Object.entries(earlyEnds)) {
      it(`has a gap when ${when}`, async () => {
        const report = await runPython(
          tempFolder({ ...TWO_FILES, ...files }),
          `${PYTEST} ${options}`,
        );

        assert.equal(report.ending, 'exited');
        assert.match(report.gap, /^pytest (ended before|stopped after|was interrupted)/);
      });
    }

    it('does not run stale bytecode after an edit that keeps size and time', async () => {
      const root = tempFolder({
        'calc.py': 'N = 1\n',
        'test_a.py': 'import calc\ndef test_n(): assert calc.N == 1\n',
      });
      const { atime, mtime } = statSync(join(root, 'calc.py'));
      assert.deepEqual(outcomes(await runPython(root, PYTEST)), ['test_a.py: test_n: passed']);
      writeFiles(root, { 'calc.py': 'N = 2\n' });
      utimesSync(join(root, 'calc.py'), atime, mtime);

      assert.deepEqual(outcomes(await runPython(root, PYTEST)), ['test_a.py: test_n: failure']);
    });

    it("caches the bytecode of libraries, and not the project's, under PYTHONDONTWRITEBYTECODE", async () => {
      const [root, cacheDir] = [tempFolder(TWO_FILES), tempFolder()];
      utimesSync(join(root, 'calc.py'), 1e9, 1e9);

      await runPython(root, `PYTHONDONTWRITEBYTECODE=1 ${PYTEST}`, { cacheDir });

      const cached = readdirSync(cacheDir, { recursive: true }).join('\n');
      assert.match(cached, /_pytest.main\..*pyc/);
      assert.doesNotMatch(cached, /\bcalc\./);
    });

    it('narrows to files and names behind make, even where the recipe sets PYTHONPATH and swallows the status', async () => {
      const root = tempFolder({
        ...TWO_FILES,
        'tests/test_c.py': 'raise SystemExit\n',
        Makefile: 'test:\n\tPYTHONPATH=. pytest -x tests | tail -1\n',
      });

      const byFile = await runPython(root, 'make test', {
        only: { files: ['tests/test_a.py', 'tests/absent.py'] },
      });
      const byName = await runPython(root, 'make test', {
        only: { files: ['tests/test_a.py'], names: ['test_small'] },
      });

      assert.deepEqual(
        [outcomes(byFile), byFile.errors, byFile.gap],
        [ALL.slice(0, 2), [], undefined],
      );
      assert.deepEqual(outcomes(byName), [ALL[1]]);
    });

    it('shows what a passing test printed, for an id as the filter', async () => {
      const root = tempFolder({
        'test_a.py': 'def test_one():\n    print(6 * 7 + 1000)\ndef test_two():\n    pass\n',
      });

      const { tests, output } = await runPython(root, PYTEST, { filter: 'test_a.py::test_one' });

      assert.equal(tests.length, 1);
      assert.match(output, /1042/);
    });

    it('takes a filter as text', async () => {
      const root = tempFolder(TWO_FILES);

      assert.deepEqual(outcomes(await runPython(root, PYTEST, { filter: 'SMALL' })), [ALL[1]]);
      assert.deepEqual(
        outcomes(await runPython(root, PYTEST, { filter: 'small or $(touch x)' })),
        [],
      );
      assert.ok(!readdirSync(root).includes('x'));
    });

    it("gives one failure the same signature in any copy, with the project's own sitecustomize loaded", async () => {
      const files = {
        'lib/sitecustomize.py': 'import os\nos.environ["OWN"] = "loaded"\n',
        'test_a.py':
          'import os\ndef test_a(): raise OSError(os.environ["OWN"], __file__, object())\n',
      };
      const command = `PYTHONPATH=lib ${PYTEST}`;

      const [first, second] = [
        await runPython(tempFolder(files), command),
        await runPython(tempFolder(files), command),
      ];

      assert.match(first.tests[0].failure.signature, /loaded/);
      assert.equal(first.tests[0].failure.signature, second.tests[0].failure.signature);
    });

    it('calls a declared dependency or a plugin that is not installed a set-up fault', async () => {
      const dependency = await runPython(
        tempFolder({ 'requirements.txt': 'Absent-Dep>=1\n', 'test_a.py': 'import absent_dep\n' }),
        PYTEST,
      );
      const plugin = await runPython(tempFolder(TWO_FILES), `${PYTEST} --absent-plugin`);

      assert.deepEqual([dependency.ending, plugin.ending], ['setup-fault', 'setup-fault']);
      assert.match(dependency.gap, /absent-dep is declared in requirements.txt/);
    });

    describeWith(
      'with xdist and syrupy',
      () => succeeds('python3', '-c', 'import xdist, syrupy'),
      () => {
        it('reports what the workers ran once, with the kinds of the failures', async () => {
          const root = tempFolder({
            ...TWO_FILES,
            'tests/test_c.py': 'import calc\ndef test_new(): calc.new()\n',
          });

          const report = await runPython(root, `${PYTEST} -n 2`, {
            only: { files: ['tests/test_a.py', 'tests/test_c.py'] },
          });

          assert.deepEqual(
            [outcomes(report), report.gap],
            [[...ALL.slice(0, 2), 'tests/test_c.py: test_new: missing-symbol'], undefined],
          );
        });

        it('writes no snapshot, and marks a mismatch as one', async () => {
          const root = tempFolder({
            'test_a.py': 'def test_a(snapshot):\n    assert "text" == snapshot\n',
          });

          const report = await runPython(root, `${PYTEST} --snapshot-update`);

          assert.deepEqual(
            [outcomes(report), readdirSync(root)],
            [['test_a.py: test_a: snapshot'], ['test_a.py']],
          );
        });
      },
    );
  },
);
