import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTestCommand } from '../../src/core/runners';
import { tempFolder, writeFiles } from '../support/folders';
import { runPython } from '../support/python';
import { describeWith, outcomes, succeeds } from '../support/toolchains';

const UNITTEST = 'python3 -m unittest';
const testFile = (body, imports = '') =>
  `import unittest\n${imports}\nclass T(unittest.TestCase):\n${body.replace(/^/gm, '    ')}\n`;
const TWO_FILES = {
  'test_a.py': testFile('def test_1(self): self.fail("no")\ndef test_2(self): pass'),
  'test_b.py': testFile('def test_3(self): pass'),
};
const ALL = [
  'test_a.py: T.test_1: failure',
  'test_a.py: T.test_2: passed',
  'test_b.py: T.test_3: passed',
];

describeWith(
  'unittest',
  () => succeeds('python3', '--version'),
  () => {
    it('reports each test once, whatever its subtests and class fixtures did', async () => {
      const root = tempFolder({
        'calc.py': 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 2\n',
        'test_a.py': `${testFile(
          `def test_sub(self):
    for n in (1, 2, 3):
        with self.subTest(n=n): self.assertEqual(n, 2)
@unittest.skip("why")
def test_skip(self): pass
@unittest.expectedFailure
def test_todo(self): self.fail()
def test_new(self): self.assertRaises(ValueError, calc.one, top=1)`,
          'import calc, doctest',
        )}
class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_unrun(self): pass
def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(calc))
    return tests
`,
        'test_b.py': 'from calc import new\n',
      });

      const report = await runPython(root, UNITTEST);

      assert.deepEqual(outcomes(report), [
        'calc.py: calc.one: failure',
        'test_a.py: Broken.test_unrun: failure',
        'test_a.py: T.test_new: missing-symbol',
        'test_a.py: T.test_skip: skipped',
        'test_a.py: T.test_sub: failure',
        'test_a.py: T.test_todo: todo',
      ]);
      assert.match(
        report.tests.find(({ name }) => name === 'T.test_sub').failure.signature,
        /n=1.*n=3/,
      );
      assert.deepEqual(
        [report.errors.map(({ file, failure }) => [file, failure.kind]), report.gap],
        [[['test_b.py', 'load']], undefined],
      );
    });

    it('has a gap after an early stop or an exit with status 0', async () => {
      const stopped = await runPython(tempFolder(TWO_FILES), `${UNITTEST} --failfast`);
      const exited = await runPython(
        tempFolder({
          ...TWO_FILES,
          'test_a.py': testFile('def test_1(self): os._exit(0)', 'import os'),
        }),
        UNITTEST,
      );

      assert.match(stopped.gap, /stopped after 1 of its 3 tests/);
      assert.deepEqual([exited.exitCode, outcomes(exited)], [0, [ALL[0]]]);
      assert.match(exited.gap, /ended before/);
    });

    it('narrows to files and names behind an npm script', async () => {
      const root = tempFolder({
        ...TWO_FILES,
        'test_c.py': 'import absent\n',
        'package.json': JSON.stringify({ scripts: { test: UNITTEST } }),
      });

      const report = await runPython(root, 'npm test', {
        only: { files: ['test_a.py'], names: ['T.test_2'] },
      });

      assert.deepEqual(
        [outcomes(report), report.errors, report.gap, report.exitCode],
        [[ALL[1]], [], undefined, 0],
      );
    });

    it("reports from behind a script of the project's own", async () => {
      const root = tempFolder({
        ...TWO_FILES,
        'runtests.py':
          'import unittest\nunittest.TextTestRunner().run(unittest.TestLoader().discover("."))\n',
      });

      assert.deepEqual(outcomes(await runPython(root, 'python3 runtests.py')), ALL);
    });

    it('calls it a set-up fault when such a script lacks a declared dependency', async () => {
      const root = tempFolder({
        ...TWO_FILES,
        'requirements.txt': 'absent-package\n',
        'runtests.py': 'import absent_package\n',
      });

      assert.match(
        (await runPython(root, 'python3 runtests.py')).gap,
        /absent-package is declared in requirements\.txt/,
      );
    });

    describeWith(
      'behind tox',
      () => succeeds('tox', '--version'),
      () => {
        it('reports although tox passes on few variables', async () => {
          const root = tempFolder({
            ...TWO_FILES,
            'tox.ini': '[testenv]\nskip_install = true\ncommands = python -m unittest\n',
          });

          assert.deepEqual(
            outcomes(
              await runPython(root, 'VIRTUALENV_NO_SEED=1 tox -e py --no-list-dependencies'),
            ),
            ALL,
          );
        });
      },
    );

    it('is found where the tests are in a folder that is no package', async () => {
      const root = tempFolder({ 'tests/test_b.py': TWO_FILES['test_b.py'] });

      const { command } = await findTestCommand(root);

      assert.deepEqual(outcomes(await runPython(root, command)), [
        'tests/test_b.py: T.test_3: passed',
      ]);
    });
  },
);

describeWith(
  'a virtual environment',
  () => succeeds('python3', '-c', 'import venv'),
  () => {
    const source = (version) => ({
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\nrequires-python = ">=3.8"\n',
      'src/calc/__init__.py': `VERSION = "${version}"\n`,
      'test_a.py': testFile(
        'def test_a(self): self.fail(calc.VERSION + " " + installed.NAME)',
        'import calc, installed',
      ),
    });
    const seenBy = (report) => report.tests[0]?.failure?.signature ?? report.gap;

    /** A workspace with the new source, installed as editable in an environment, and a copy with the old source. */
    function installed(
      install,
      create = (root) => (
        execFileSync('python3', ['-m', 'venv', '--without-pip', join(root, '.venv')]),
        join(root, '.venv')
      ),
    ) {
      const workspaceRoot = tempFolder({ ...source('new'), 'src/calc/added.py': '' });
      const python = join(create(workspaceRoot), 'bin/python');
      const packages = execFileSync(
        python,
        ['-c', 'import site; print(site.getsitepackages()[0])'],
        { encoding: 'utf8' },
      ).trim();
      writeFiles(packages, { 'installed.py': 'NAME = "own"\n', ...install(workspaceRoot) });
      return { workspaceRoot, copy: tempFolder(source('old')) };
    }
    const byPath = (root) => ({ 'calc.pth': `${root}/src\n` });
    const byFinder = (root) => ({
      'calc.pth': 'import calc_finder\n',
      'calc_finder.py': `import sys, importlib.util
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, ${JSON.stringify(`${root}/src/calc/__init__.py`)}) if name == "calc" else None
sys.meta_path.append(Finder)
`,
    });

    for (const [how, install] of Object.entries({ 'a path file': byPath, 'a finder': byFinder })) {
      it(`is used, and a project installed in it by ${how} is imported from the copy`, async () => {
        const { workspaceRoot, copy } = installed(install);
        writeFiles(copy, { 'test_b.py': 'import calc.added\n' });

        const inCopy = await runPython(copy, UNITTEST, { workspaceRoot });

        assert.equal(seenBy(await runPython(workspaceRoot, UNITTEST)), 'AssertionError: new own');
        assert.deepEqual(
          [seenBy(inCopy), inCopy.errors.map(({ file }) => file)],
          ['AssertionError: old own', ['test_b.py']],
        );
      });
    }

    it('that lacks the runner or the project is a set-up fault', async () => {
      const { workspaceRoot } = installed(() => ({}));

      const [noRunner, noProject] = [
        await runPython(workspaceRoot, 'python -m pytest'),
        await runPython(workspaceRoot, UNITTEST),
      ];

      assert.deepEqual([noRunner.ending, noProject.ending], ['setup-fault', 'setup-fault']);
      assert.match(noProject.gap, /own package calc is not installed/);
    });

    describeWith(
      'of uv',
      () => succeeds('uv', '--version'),
      () => {
        it('serves a copy without being synced to it', async () => {
          const { workspaceRoot, copy } = installed(byPath);
          writeFiles(copy, {
            'pyproject.toml': `${source('')['pyproject.toml']}[build-system]\nrequires = []\nbuild-backend = "must_not_build"\n`,
          });

          assert.equal(
            seenBy(await runPython(copy, 'uv run --offline python -m unittest', { workspaceRoot })),
            'AssertionError: old own',
          );
        });
      },
    );

    describeWith(
      'of Poetry',
      () => succeeds('poetry', '--version'),
      () => {
        afterEach(() => delete process.env.POETRY_VIRTUALENVS_PATH);

        it('is found outside the project, also from a copy', async () => {
          process.env.POETRY_VIRTUALENVS_PATH = tempFolder();
          const env = { ...process.env, VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined };
          const create = (cwd) =>
            execFileSync('poetry', ['run', 'python', '-c', 'import sys; print(sys.prefix)'], {
              cwd,
              env,
              encoding: 'utf8',
              stdio: 'pipe',
            }).trim();
          const { workspaceRoot, copy } = installed(byPath, create);

          assert.equal(
            seenBy(await runPython(copy, 'poetry run python -m unittest', { workspaceRoot })),
            'AssertionError: old own',
          );
        });
      },
    );
  },
);

describeWith(
  'Django',
  () => succeeds('python3', '-c', 'import django, tblib'),
  () => {
    const site = (database = '') =>
      tempFolder({
        'manage.py':
          'import os, sys\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nfrom django.core.management import execute_from_command_line as run\nif __name__ == "__main__": run(sys.argv)\n',
        'settings.py': `SECRET_KEY = "x"\nINSTALLED_APPS = ["shop"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:", ${database}}}\n`,
        'shop/__init__.py': '',
        'shop/tests.py':
          'from django.test import TestCase\nclass A(TestCase):\n    def test_bad(self): self.assertEqual(1, 2)\nclass B(TestCase):\n    def test_good(self): pass\n',
        'shop/test_more.py':
          'from django.test import TestCase\nclass C(TestCase):\n    def test_more(self): pass\n',
      });
    const IN_TESTS = ['shop/tests.py: A.test_bad: failure', 'shop/tests.py: B.test_good: passed'];

    it('is found by manage.py, and reports each test', async () => {
      const root = site();

      const report = await runPython(root, (await findTestCommand(root)).command);

      assert.deepEqual(
        [outcomes(report), report.gap],
        [['shop/test_more.py: C.test_more: passed', ...IN_TESTS], undefined],
      );
    });

    it('narrows a parallel run', async () => {
      const report = await runPython(site(), 'python3 manage.py test --parallel 2', {
        only: { files: ['shop/tests.py'] },
      });

      assert.deepEqual([outcomes(report), report.gap], [IN_TESTS, undefined]);
    });

    it('leaves an existing test database alone, and says why nothing ran', async () => {
      const root = site('"TEST": {"NAME": "kept.db"}');
      writeFiles(root, { 'kept.db': 'precious' });

      const report = await runPython(root, 'python3 manage.py test');

      assert.deepEqual(
        [report.ending, readFileSync(join(root, 'kept.db'), 'utf8')],
        ['setup-fault', 'precious'],
      );
      assert.match(report.gap, /--keepdb/);
    });
  },
);
