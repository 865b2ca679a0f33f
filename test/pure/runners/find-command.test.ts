import assert from 'node:assert/strict';
import { findTestCommand } from '../../../src/core/runners';
import { tempFolder } from '../../support/folders';

const UNITTEST_FILE =
  'import unittest\nclass TestA(unittest.TestCase):\n    def test_a(self): pass\n';

describe('the test command of a Python project', () => {
  const byPytest = {
    'a table of settings': ['pyproject.toml', '[tool.pytest.ini_options]\n'],
    'a requirement': ['pyproject.toml', '[dependency-groups]\ndev = ["pytest>=8"]\n'],
    'settings that are not valid TOML': ['pyproject.toml', '[tool.pytest\n'],
    'a test function': ['tests/test_a.py', '@slow\nasync def test_a(): pass\n'],
    'a class with no base': ['test_a.py', 'class TestA:\n    pass\n'],
    'an import': ['test_a.py', 'import os, pytest as p\n'],
  };
  for (const [sign, [file, text]] of Object.entries(byPytest)) {
    it(`is pytest for ${sign}`, async () => {
      const { command, foundIn } = await findTestCommand(tempFolder({ [file]: text }));

      assert.match(command, / -m pytest$/);
      assert.equal(foundIn, file);
    });
  }

  it('is unittest where only a comment or a string speaks of pytest', async () => {
    const root = tempFolder({
      'pyproject.toml': '# We do not use pytest.\n',
      'test_a.py': `${UNITTEST_FILE}SAMPLE = """\nimport pytest\ndef test_b(): pass\n"""\n`,
    });

    assert.match((await findTestCommand(root)).command, / -m unittest discover$/);
  });
});

describe('the test command of a Cargo project', () => {
  const cases = {
    'a dotted key': ['workspace.members = ["a"]\n', 'cargo test --workspace'],
    'a manifest that is not TOML': ['[workspace]\nmembers = [\n', 'cargo test --workspace'],
    'a string': ['[package]\ndescription = """\n[workspace]\n"""\n', 'cargo test'],
  };
  for (const [what, [manifest, command]] of Object.entries(cases)) {
    it(`is ${command} for ${what}`, async () => {
      const found = await findTestCommand(tempFolder({ 'Cargo.toml': manifest }));

      assert.equal(found.command, command);
    });
  }
});
