import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPackage, nodeProject, outcomes, runIn } from '../support/toolchains';

const HEAD = "const test = require('tape');\n";
const passing = (name) => `test('${name}', (t) => { t.pass(); t.end(); });\n`;
const TAPE = 'node_modules/.bin/tape';

describeWithPackage('tape', () => {
  it('reports tests by name and declaring file, and believes them over the status of a pipe', async () => {
    const root = nodeProject("tape 'test/*.*js' | tail -2", {
      'test/a.js': `${HEAD}test('outer', (t) => {\nt.equal(1, 2); t.ok(true); t.test('inner', (st) => { st.pass(); st.end(); }); t.end(); });\ntest.skip('skipped', () => {});`,
      'test/b.mjs': `import test from 'tape';\n${passing('module')}`,
    });

    const report = await runIn(root);

    assert.deepEqual(outcomes(report), [
      'test/a.js: outer > inner: passed',
      'test/a.js: outer: failure',
      'test/a.js: skipped: skipped',
      'test/b.mjs: module: passed',
    ]);
    assert.deepEqual(
      [report.exitCode, report.gap, report.runners, report.isolatesFiles],
      [0, undefined, ['tape'], false],
    );
    assert.deepEqual(report.tests[0].failure.location, { file: 'test/a.js', line: 3 });
  });

  it('blames the test whose exception kills the process, and has a gap', async () => {
    const root = nodeProject('', {
      'lib.js': "exports.f = () => { throw new Error('bug'); };",
      'a.js': `${HEAD}${passing('a')}test('b', () => require('./lib').f());\n${passing('c')}`,
    });

    const report = await runIn(root, `${TAPE} a.js`);

    assert.deepEqual(outcomes(report), ['a.js: a: passed', 'a.js: b: failure']);
    assert.match(report.gap, /crashed in "b"/);
  });

  for (const [what, text] of Object.entries({
    'process.exit(0) in a test': "test('b', () => process.exit(0));",
    'process.exit(0) while loading': 'process.exit(0);',
    'a file that does not load': "require('./added');",
  })) {
    it(`has a gap after ${what}`, async () => {
      const report = await runIn(nodeProject('', { 'a.js': HEAD + text }), `${TAPE} a.js`);

      assert.match(report.gap, /tape/);
      assert.ok(!report.tests.some(({ status }) => status === 'passed'));
    });
  }

  it('fails a test that never ends', async () => {
    assert.deepEqual(
      outcomes(
        await runIn(nodeProject('', { 'a.js': `${HEAD}test('b', () => {});` }), `${TAPE} a.js`),
      ),
      ['a.js: b: failure'],
    );
  });

  it('loads only the selected files, and runs only the selected names', async () => {
    const root = nodeProject('', {
      'test/new.js': HEAD + passing('wanted') + passing('other'),
      'test/old.js': `${HEAD}require('fs').writeFileSync('ran', '');\n${passing('old')}`,
    });

    const report = await runIn(root, `${TAPE} test/*.js && node test/old.js`, {
      only: { files: ['test/new.js'], names: ['wanted'] },
    });

    assert.deepEqual(
      [outcomes(report), report.gap, report.exitCode, existsSync(join(root, 'ran'))],
      [['test/new.js: wanted: passed'], undefined, 0, false],
    );
  });

  it('names the declaring file behind an index that plain node runs', async () => {
    const root = nodeProject('', {
      'test/index.js': "require('./a'); require('./b');",
      'test/a.js': HEAD + passing('a'),
      'test/b.js': HEAD + passing('b'),
    });

    assert.deepEqual(outcomes(await runIn(root, 'node test')), [
      'test/a.js: a: passed',
      'test/b.js: b: passed',
    ]);
    assert.deepEqual(outcomes(await runIn(root, 'node test', { only: { files: ['test/b.js'] } })), [
      'test/b.js: b: passed',
    ]);
  });
});
