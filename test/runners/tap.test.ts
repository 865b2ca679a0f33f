import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders';
import { describeWithPackage, nodeProject, outcomes, runIn } from '../support/toolchains';

const HEAD = "const t = require('tap');\n";

describeWithPackage('tap', () => {
  it('reports the subtests of the selected files', async () => {
    const root = nodeProject('tap --disable-coverage --allow-empty-coverage test/*.js', {
      'lib.js': '',
      'test/a.js': `${HEAD}const lib = require('../lib');\nt.test('outer', async (t) => { t.test('passes', async (t) => t.ok(1)); t.test('fails', async (t) => t.equal(1, 2)); });
        t.test('new', async () => lib.added());\nt.skip('skipped', () => {});`,
      'test/old.js': `${HEAD}require('fs').writeFileSync('ran', ''); t.pass('unrelated');`,
    });

    const report = await runIn(root, 'npm test', { only: { files: ['test/a.js'] } });

    assert.deepEqual(outcomes(report), [
      'test/a.js: new: missing-symbol',
      'test/a.js: outer > fails: failure',
      'test/a.js: outer > passes: passed',
      'test/a.js: outer: failure',
      'test/a.js: skipped: skipped',
    ]);
    assert.deepEqual(
      [report.gap, report.runners, report.isolatesFiles, existsSync(join(root, 'ran'))],
      [undefined, ['tap'], true, false],
    );
  });

  it('has a gap when a file exits before its plan', async () => {
    const report = await runIn(
      nodeProject('', { 'a.js': `${HEAD}t.pass('first'); process.exit(0);` }),
      'node a.js',
    );

    assert.match(report.gap, /a\.js/);
  });
});

describe('plain TAP output', () => {
  const printing = (...outputs) =>
    runIn(
      tempFolder(Object.fromEntries(outputs.map((text, at) => [`${at}.txt`, text]))),
      'cat *.txt',
    );

  it('is read from any program, one document after another', async () => {
    const report = await printing(
      '1..2\nok 1 - adds\nnot ok 2 - divides\n# a remark\n',
      'noise\nok 1 later # TODO\nok 2 other # SKIP\n1..2\n',
    );

    assert.deepEqual(outcomes(report), [
      ': adds: passed',
      ': divides: failure',
      ': later: todo',
      ': other: skipped',
    ]);
    assert.deepEqual([report.gap, report.runners], [undefined, ['TAP']]);
  });

  it('is keyed by its "# name" comments where it has the shape of tape', async () => {
    const report = await printing(
      'TAP version 13\r\n# first\r\nok 1 equal\r\nnot ok 2 equal\r\n# second\r\nok 3 equal\r\n\r\n1..3\r\n# tests 3\r\n',
    );

    assert.deepEqual(outcomes(report), [': first: failure', ': second: passed']);
  });

  for (const [flaw, text] of Object.entries({
    'has no plan': 'TAP version 13\nok 1 a\n',
    'is shorter than its plan': '1..3\nok 1 a\n',
    'bails out': '1..2\nok 1 a\nBail out! no database\n',
  })) {
    it(`has a gap when it ${flaw}`, async () =>
      assert.match((await printing(text)).gap, /TAP output/));
  }

  it('is not seen in output that only says ok', async () => {
    const report = await printing('ok all done\n');

    assert.deepEqual([report.runners, report.tests, report.gap], [[], [], undefined]);
  });
});
