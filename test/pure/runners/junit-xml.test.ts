import assert from 'node:assert/strict';
import { junitXml } from '../../../src/core/runners/junit';
import { tempFolder, writeFiles } from '../../support/folders';
import { outcomes } from '../../support/toolchains';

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

/** The results of a run during which these bytes are written as a report. */
async function reported(content, files = {}) {
  const root = tempFolder({ 'src/test/java/p/CalcTest.java': '', ...files });
  const setup = await junitXml.launch({ root, workspaceRoot: root, junit: 'out/**/*.xml' });
  if (content !== undefined) writeFiles(root, { 'out/new.xml': content });
  return setup.read();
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

      assert.deepEqual([outcomes(report), report.gap], [EXPECTED, undefined]);
      assert.equal(report.tests[1].failure.message, 'got 1\na &amp; b\nsecond');
    });
  }

  it('takes no report from an earlier run', async () => {
    const beside = await reported(REPORT, {
      'out/old.xml': '<testsuite><testcase name="stale"/></testsuite>',
    });
    const alone = await reported(undefined, { 'out/old.xml': REPORT });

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
});
