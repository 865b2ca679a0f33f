import assert from 'node:assert/strict';
import { tempFolder } from '../support/folders';
import { runPython } from '../support/python';
import { describeWith, outcomes, runIn, succeeds } from '../support/toolchains';

describe('JUnit XML', () => {
  it('reads what node:test writes, where a file is no test and a new function proves nothing', async () => {
    const root = tempFolder({
      'calc.js': 'exports.crash = (f) => f();',
      'test/a.js':
        "const { test } = require('node:test'), calc = require('../calc');\ntest('new', () => calc.added());\ntest('bug', () => calc.crash());\ntest.todo('soon');",
      'test/exits.js': 'process.exit(0);',
    });

    const report = await runIn(
      root,
      'node --test --test-reporter=junit --test-reporter-destination=report.xml',
      { junit: 'report.xml' },
    );

    assert.deepEqual(
      report.tests.map(({ name, status, failure }) => `${name}: ${failure?.kind ?? status}`),
      ['new: missing-symbol', 'bug: failure', 'soon: todo'],
    );
    assert.deepEqual([report.gap, report.runners], [undefined, ['JUnit XML']]);
  });

  describeWith(
    'from pytest',
    () => succeeds('python3', '-m', 'pytest', '--version'),
    () => {
      it("finds each test's file, and takes a collection error for no test", async () => {
        const root = tempFolder({
          'calc.py': 'import os\ndef crash():\n    os.missing\n',
          'tests/test_a.py':
            'import calc\ndef test_new():\n    calc.added()\ndef test_bug():\n    calc.crash()\n',
          'tests/test_b.py': 'from calc import added\n',
        });

        const report = await runPython(root, 'python3 -m pytest --junitxml=report.xml', {
          junit: 'report.xml',
        });

        assert.deepEqual(outcomes(report), [
          'tests/test_a.py: tests.test_a > test_bug: failure',
          'tests/test_a.py: tests.test_a > test_new: missing-symbol',
        ]);
        assert.deepEqual(
          report.errors.map(({ file, failure }) => [file, failure.kind]),
          [['tests/test_b.py', 'load']],
        );
      });
    },
  );
});
