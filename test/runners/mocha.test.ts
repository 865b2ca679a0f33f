import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quoteArgument } from '../../src/core/process';
import { PROJECT_ROOT, tempFolder } from '../support/folders';
import {
  describeWithPackage,
  nodeProject,
  outcomes,
  runIn,
  TOOLCHAIN_MODULES,
} from '../support/toolchains';

const MIXED = `describe('outer', function () {
  it('passes', () => {});
  it('fails', () => require('assert').equal(1, 2));
  it.skip('skipped', () => {});
  let tries = 0;
  it('passes when retried', function () { this.retries(1); if (tries++ === 0) throw new Error('once'); });
  describe('set up badly', () => { before(() => { throw new Error('no database'); }); it('never began', () => {}); });
});`;
const MIXED_OUTCOMES = [
  'test/a.js: outer fails: failure',
  'test/a.js: outer passes when retried: passed',
  'test/a.js: outer passes: passed',
  'test/a.js: outer set up badly never began: failure',
  'test/a.js: outer skipped: skipped',
];
const NARROWED = {
  'test/0-setup.js': 'global.ready = true;',
  'test/new.js': "it('wanted', () => require('assert').ok(global.ready));\nit('other', () => {});",
  'test/old.js': "require('fs').writeFileSync('ran', '');\nit('unrelated', () => {});",
};

function behavesAsMocha(bin) {
  const mocha = `node ${quoteArgument(bin)}`;

  it('reports each test, with no gap after ordinary failures', async () => {
    const report = await runIn(tempFolder({ 'test/a.js': MIXED }), mocha);

    assert.deepEqual(
      [outcomes(report), report.gap, report.errors, report.runners, report.isolatesFiles],
      [MIXED_OUTCOMES, undefined, [], ['mocha'], false],
    );
    assert.deepEqual(report.tests[1].failure.location, { file: 'test/a.js', line: 3 });
  });

  it('loads only the selected files and those that set things up', async () => {
    const root = tempFolder(NARROWED);

    const report = await runIn(root, `${mocha} test/old.js && ${mocha} test/*.js`, {
      only: { files: ['test/new.js'], names: ['wanted'] },
    });

    assert.deepEqual(
      [outcomes(report), report.gap, existsSync(join(root, 'ran'))],
      [['test/new.js: wanted: passed'], undefined, false],
    );
  });

  it('names a file that does not load, and has a gap', async () => {
    const report = await runIn(
      tempFolder({ 'test/a.js': "it('a', () => {});", 'test/b.js': "require('../added');" }),
      mocha,
    );

    assert.deepEqual(
      report.errors.map(({ file, failure }) => [file, failure.kind]),
      [['test/b.js', 'load']],
    );
    assert.match(report.gap, /test\/b\.js did not load/);
  });
}

describe('mocha', () => {
  const bin = join(PROJECT_ROOT, 'node_modules/mocha/bin/mocha.js');
  const mocha = `node ${quoteArgument(bin)}`;
  behavesAsMocha(bin);

  it('reports the same from --parallel workers, and narrows there too', async () => {
    const root = tempFolder({ 'test/a.js': MIXED, 'test/old.js': NARROWED['test/old.js'] });

    const report = await runIn(root, `${mocha} --parallel --jobs 2`, {
      only: { files: ['test/a.js'] },
    });

    assert.deepEqual(
      [outcomes(report), report.gap, existsSync(join(root, 'ran'))],
      [MIXED_OUTCOMES, undefined, false],
    );
  });

  for (const [what, options, text] of [
    ['process.exit(0) in a test', '', "it('a', () => {}); it('b', () => process.exit(0));"],
    ['process.exit(0) while loading', '', 'process.exit(0);'],
    ['process.exit(0) in a set-up file', '--require ./test/a.js', 'process.exit(0);'],
    ['process.exit(0) in a worker', '--parallel --jobs 2', "it('b', () => process.exit(0));"],
    ['--bail', '--bail', "it('a', () => { throw new Error('x'); }); it('b', () => {});"],
    [
      'a failed afterEach',
      '',
      "afterEach(() => { throw new Error('x'); }); it('a', () => {}); it('b', () => {});",
    ],
  ]) {
    it(`has a gap after ${what}`, async () => {
      const report = await runIn(tempFolder({ 'test/a.js': text }), `${mocha} ${options}`);

      assert.match(report.gap, /mocha/);
      assert.ok(!report.tests.some(({ name }) => name === 'b'));
    });
  }

  it('leaves out what .only hides, so that the inventory shows it', async () => {
    const report = await runIn(
      tempFolder({ 'test/a.js': "it.only('a', () => {}); it('b', () => {});" }),
      mocha,
    );

    assert.deepEqual([outcomes(report), report.gap], [['test/a.js: a: passed'], undefined]);
  });

  it('counts neither a Mocha that a test makes nor one that it spawns', async () => {
    const root = tempFolder({
      'inner.js': "it('inner', () => { throw new Error('x'); });",
      'test/a.js': `it('spawns', () => { require('child_process').spawnSync(process.execPath, [${JSON.stringify(bin)}, 'inner.js']); });
        it('makes', (done) => { const Mocha = require(${JSON.stringify(join(bin, '../../lib/mocha.cjs'))}); new Mocha().addFile('inner.js').run(() => done()); });`,
    });

    assert.deepEqual(outcomes(await runIn(root, `${mocha} --timeout 0 --no-warnings`)), [
      'test/a.js: makes: passed',
      'test/a.js: spawns: passed',
    ]);
  });
});

describeWithPackage('mocha-5', () => behavesAsMocha(join(TOOLCHAIN_MODULES, 'mocha-5/bin/mocha')));

describeWithPackage('nyc', () => {
  it('reports from mocha behind nyc and c8, in TypeScript, with a reporter of its own', async () => {
    const root = nodeProject(
      'nyc --silent mocha test/a.js && c8 -r text mocha -R dot --require tsx/cjs test/b.ts',
      {
        'test/a.js': "it('plain', () => {});",
        'test/b.ts':
          "interface Unused { n: number }\n\nit('typed', (): void => { throw new Error('x'); });",
      },
    );

    const report = await runIn(root);

    assert.deepEqual(
      [outcomes(report), report.gap],
      [['test/a.js: plain: passed', 'test/b.ts: typed: failure'], undefined],
    );
    assert.deepEqual(report.tests[1].failure.location, { file: 'test/b.ts', line: 3 });
  });
});
