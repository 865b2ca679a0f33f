import assert from 'node:assert/strict';
import { tempFolder } from '../support/folders';
import { runPython } from '../support/python';
import { describeWith, outcomes, runIn, succeeds } from '../support/toolchains';

const REPORT = `<?xml version="1.0"?>
<testsuites><testsuite name="all" failures="1">
  <testcase classname="p.CalcTest" name="a &lt; é&#33;"/>
  <testcase classname="p.CalcTest" name="007"><failure message="got 1"><![CDATA[a &amp; b
second]]></failure></testcase>
  <testcase file="spec/b_spec.rb" name="later"><skipped/></testcase>
</testsuite></testsuites>`;
const EXPECTED = [
  'spec/b_spec.rb: all > later: skipped',
  'src/test/java/p/CalcTest.java: p.CalcTest > 007: failure',
  'src/test/java/p/CalcTest.java: p.CalcTest > a < é!: passed',
];

/** Runs a command that writes these bytes as its report. */
function reported(content, files = {}) {
  const root = tempFolder({
    given: content,
    'out/.keep': '',
    'src/test/java/p/CalcTest.java': '',
    'write.js': "require('fs').copyFileSync('given', 'out/new.xml');",
    ...files,
  });
  return runIn(root, 'node write.js', { junit: 'out/**/*.xml' });
}

describe('JUnit XML', () => {
  const saved = {
    plainly: REPORT,
    'with a BOM and CRLF': `\uFEFF${REPORT.replaceAll('\n', '\r\n')}`,
    'as UTF-16': Buffer.from(`\uFEFF${REPORT}`, 'utf16le'),
  };
  for (const [how, content] of Object.entries(saved)) {
    it(`reads a report that is saved ${how}`, async () => {
      const report = await reported(content);

      assert.deepEqual(
        [outcomes(report), report.gap, report.runners],
        [EXPECTED, undefined, ['JUnit XML']],
      );
      assert.equal(report.tests[1].failure.message, 'got 1\na &amp; b\nsecond');
    });
  }

  it('takes no report from an earlier run', async () => {
    const beside = await reported(REPORT, {
      'out/old.xml': '<testsuite><testcase name="stale"/></testsuite>',
    });
    const alone = await reported('', { 'out/old.xml': REPORT, 'write.js': '' });

    assert.deepEqual([outcomes(beside), alone.tests], [EXPECTED, []]);
    assert.match(alone.gap, /wrote no report/);
  });

  for (const [what, content] of Object.entries({
    empty: '',
    'cut off': REPORT.slice(0, -14),
    'other XML': '<html/>',
    'not XML': '{}',
  })) {
    it(`has a gap for a report that is ${what}`, async () =>
      assert.match((await reported(content)).gap, /out\/new.xml is malformed/));
  }

  it('believes a suite that counts a failure which no test has', async () => {
    assert.equal(
      (await reported('<testsuite name="s" errors="1"><testcase name="a"/></testsuite>')).errors
        .length,
      1,
    );
  });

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
