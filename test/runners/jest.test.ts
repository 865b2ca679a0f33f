import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPackage, nodeProject, outcomes, runIn } from '../support/toolchains';

describeWithPackage('jest', () => {
  it('reports each test and each file that does not load, past --bail, NODE_OPTIONS and an output file', async () => {
    const root = nodeProject(
      'NODE_OPTIONS=--no-warnings jest -i --bail 1 --json --outputFile own.json --reporters default',
      {
        'a.test.js':
          "describe('outer', () => { it('passes', () => {});\nit('fails', () => expect(1).toBe(2)); it.skip('skipped', () => {}); it.todo('later'); it.failing('known', () => expect(1).toBe(2)); });",
        'b.test.js': "require('./added');",
      },
    );

    const report = await runIn(root);

    assert.deepEqual(outcomes(report), [
      'a.test.js: outer fails: failure',
      'a.test.js: outer known: todo',
      'a.test.js: outer later: todo',
      'a.test.js: outer passes: passed',
      'a.test.js: outer skipped: skipped',
    ]);
    assert.deepEqual(
      report.errors.map(({ file, failure }) => [file, failure.kind]),
      [['b.test.js', 'load']],
    );
    assert.deepEqual(
      [report.gap, report.runners, report.isolatesFiles],
      [undefined, ['jest'], true],
    );
    assert.deepEqual(report.tests[1].failure.location, { file: 'a.test.js', line: 2 });
    assert.ok(existsSync(join(root, 'own.json')));
  });

  it('shows a test that runs in band only the arguments of the command', async () => {
    const root = nodeProject('jest -i --bail', {
      'a.test.js': "it('a', () => expect(process.argv.slice(2)).toEqual(['-i', '--bail']));",
    });

    const report = await runIn(root, 'npm test', { only: { files: ['a.test.js'], names: ['a'] } });

    assert.deepEqual(outcomes(report), ['a.test.js: a: passed']);
  });

  it('has a gap after process.exit(0)', async () => {
    const report = await runIn(
      nodeProject('jest -i', { 'a.test.js': "it('a', () => process.exit(0));" }),
    );

    assert.deepEqual([report.exitCode, report.tests], [0, []]);
    assert.match(report.gap, /before the end/);
  });

  it('runs only the selected files and names, and writes no snapshot even under -u', async () => {
    const stored = '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`s changed 1`] = `1`;\n';
    const root = nodeProject('jest -u --coverage test/', {
      'test/new.test.js':
        "describe('s', () => { it('changed', () => expect(2).toMatchSnapshot()); it('added', () => expect(2).toMatchSnapshot()); it('other', () => {}); });",
      'test/__snapshots__/new.test.js.snap': stored,
      'test/old.test.js': "require('fs').writeFileSync('ran', ''); it('unrelated', () => {});",
    });

    const report = await runIn(root, 'npm test', {
      only: { files: ['test/new.test.js'], names: ['s changed', 's added'] },
    });

    assert.deepEqual(outcomes(report), [
      'test/new.test.js: s added: snapshot',
      'test/new.test.js: s changed: snapshot',
      'test/new.test.js: s other: skipped',
    ]);
    assert.equal(readFileSync(join(root, 'test/__snapshots__/new.test.js.snap'), 'utf8'), stored);
    assert.ok(!existsSync(join(root, 'ran')));
  });
});
