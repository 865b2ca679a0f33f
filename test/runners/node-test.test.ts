import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders';
import { outcomes, runIn, succeeds } from '../support/toolchains';

const HEAD =
  "const { test, describe, it, before, after } = require('node:test');\nconst assert = require('node:assert');\n";
const passing = (name) => `${HEAD}test('${name}', () => {});\n`;
const failing = (name) => `${HEAD}test('${name}', () => assert.equal(1, 2));\n`;
const LEAVES_A_MARK = `${HEAD}require('node:fs').writeFileSync('ran', '');\ntest('unrelated', () => {});\n`;
const scripts = (all) => JSON.stringify({ scripts: all });

describe('node:test', () => {
  it('reports the tests of files that share a process, where Node can run them so', async () => {
    const flags = ['--test-isolation=none', '--experimental-test-isolation=none'];
    const flag = flags.find((each) => succeeds('node', '--test', each, '--version')) ?? '';
    const root = tempFolder({
      'test/a.test.js': passing('first'),
      'test/b.test.js': failing('second'),
      'test/broken.test.js': "require('./absent');",
      'test/empty.test.js': '',
    });

    const report = await runIn(root, `node --test ${flag}`);

    assert.deepEqual(outcomes(report), [
      'test/a.test.js: first: passed',
      'test/b.test.js: second: failure',
    ]);
    assert.deepEqual(
      report.errors.map(({ file, failure }) => [file, failure.kind]),
      [['test/broken.test.js', 'load']],
    );
    assert.equal(report.isolatesFiles, flag === '');
  });

  it('reports tests, and neither suites nor files', async () => {
    const root = tempFolder({
      'test/a.test.js': `${HEAD}describe('outer', () => { it('passes', () => {}); it('fails', () => assert.equal(1, 2)); it.skip('skipped'); it.todo('later'); });
        test('parent', async (t) => { await t.test('child', () => {}); });
        describe('set up badly', () => { before(() => { throw new Error('no database'); }); it('never began', () => {}); });`,
      'test/empty.test.js': '',
    });

    const report = await runIn(root, 'node --test');

    assert.deepEqual(outcomes(report), [
      'test/a.test.js: outer > fails: failure',
      'test/a.test.js: outer > later: todo',
      'test/a.test.js: outer > passes: passed',
      'test/a.test.js: outer > skipped: skipped',
      'test/a.test.js: parent > child: passed',
      'test/a.test.js: parent: passed',
      'test/a.test.js: set up badly > never began: failure',
    ]);
    assert.deepEqual(
      [report.gap, report.errors, report.runners, report.isolatesFiles, report.exitCode],
      [undefined, [], ['node:test'], true, 1],
    );
    assert.deepEqual(report.tests[1].failure.location, { file: 'test/a.test.js', line: 3 });
  });

  it('gives one failure the same signature in two copies, and another failure another', async () => {
    const files = (value) => ({
      'a.test.js': `${HEAD}test('t', () => { throw new Error(__filename + ':3 took ' + Math.random().toFixed(3) + 'ms: ${value}'); });`,
    });

    const reports = await Promise.all(
      [1, 1, 2].map((value) => runIn(tempFolder(files(value)), 'node --test')),
    );

    const [first, second, other] = reports.map(({ tests }) => tests[0].failure.signature);
    assert.equal(first, second);
    assert.notEqual(first, other);
  });

  for (const [when, text] of Object.entries({
    'before any test': `process.exit(0);\n${passing('a')}`,
    'inside a test': `${passing('a')}test('b', () => process.exit(0));`,
    'by a signal': `${passing('a')}test('b', () => process.kill(process.pid, 'SIGKILL'));`,
  })) {
    it(`has a gap when a file's process ends ${when}`, async () => {
      const report = await runIn(tempFolder({ 'a.test.js': text }), 'node --test || true');

      assert.match(report.gap, /a\.test\.js/);
      assert.ok(!report.tests.some(({ name }) => name === 'b' || name.includes('test.js')));
    });
  }

  it('has a gap when a file that is run as a script exits early', async () => {
    const report = await runIn(
      tempFolder({ 'test.js': `process.exit(0);\n${passing('a')}` }),
      'node test.js',
    );

    assert.deepEqual(report.runners, ['node:test']);
    assert.match(report.gap, /before the end/);
  });

  it('reports a file that does not load, or fails outside its tests, as an error of that file', async () => {
    const root = tempFolder({
      'lib.mjs': 'export const old = 1;',
      'new-import.test.mjs':
        "import { test } from 'node:test';\nimport { added } from './lib.mjs';\ntest('a', () => added());",
      'syntax.test.js': 'const = ;',
      'half.test.js': `${passing('first')}throw new Error('between tests');`,
      'late.test.js': `${HEAD}test('leaves a bomb', () => { setTimeout(() => { throw new Error('late'); }, 10); });`,
      'script.test.js': 'process.exitCode = 3;',
      'teardown.test.js': `${passing('fine')}after(() => { throw new Error('teardown'); });`,
    });

    const report = await runIn(root, 'node --test');

    const files = new Set(report.errors.map(({ file }) => file));
    assert.deepEqual([...files].sort(), [
      'half.test.js',
      'late.test.js',
      'new-import.test.mjs',
      'script.test.js',
      'syntax.test.js',
      'teardown.test.js',
    ]);
    assert.ok(
      report.errors.every(
        ({ failure }) => failure.kind !== 'failure' || /teardown/.test(failure.message),
      ),
    );
    assert.match(
      report.errors.find(({ file }) => file === 'new-import.test.mjs').failure.message,
      /added/,
    );
  });

  it('blames the test that hangs, and not those after it', async () => {
    const report = await runIn(
      tempFolder({
        'a.test.js': `${HEAD}test('hangs', () => new Promise(() => {}));\ntest('next', () => {});`,
      }),
      'node --test',
    );

    assert.deepEqual(outcomes(report), ['a.test.js: hangs: failure', 'a.test.js: next: load']);
  });

  it('works behind a script that names a reporter, sets NODE_OPTIONS and hides its status', async () => {
    const test =
      'NODE_OPTIONS=--no-warnings node --test --test-reporter=spec --test-reporter=dot --test-reporter-destination=stdout --test-reporter-destination=stderr | tail -3';
    const root = tempFolder({
      'package.json': `\uFEFF${scripts({ pretest: 'echo before', test, posttest: 'echo after' })}\r\n`,
      'a.test.js': failing('a'),
    });

    const report = await runIn(root);

    assert.deepEqual(
      [outcomes(report), report.exitCode, report.gap],
      [['a.test.js: a: failure'], 0, undefined],
    );
  });

  it('does not reach a runner that a test spawns', async () => {
    const root = tempFolder({
      'fixtures/inner.js': failing('inner'),
      'a.test.js': `${HEAD}test('spawns', () => {
        assert.doesNotMatch(JSON.stringify([process.env.NODE_OPTIONS, process.env.PATH]), /proofloop-reports/);
        const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
        assert.equal(require('node:child_process').spawnSync(process.execPath, ['--test', 'fixtures/inner.js'], { env }).status, 1);
      });`,
    });

    assert.deepEqual(outcomes(await runIn(root, 'node --test a.test.js')), [
      'a.test.js: spawns: passed',
    ]);
  });

  it('runs only the selected files behind npm and a glob, after the build step', async () => {
    const root = tempFolder({
      'package.json': scripts({
        pretest: 'echo "exports.n = 1" > built.js',
        test: 'node --test test/*.js',
      }),
      'test/new.js': `${HEAD}test('built', () => assert.equal(require('../built').n, 1));`,
      'test/other.js': LEAVES_A_MARK,
    });

    const report = await runIn(root, 'npm test', {
      only: { files: ['test/new.js', 'test/absent.js'] },
    });

    assert.deepEqual([outcomes(report), report.gap], [['test/new.js: built: passed'], undefined]);
    assert.ok(!existsSync(join(root, 'ran')));
    assert.doesNotMatch(report.output, /other\.js/);
  });

  it('runs only the selected names', async () => {
    const root = tempFolder({
      'a.test.js': `${HEAD}describe('s (1)', () => { it('a+b', () => {}); });\ntest('p', async (t) => { await t.test('c', () => {}); });\ntest('no', () => {});`,
    });

    const report = await runIn(root, 'node --test', {
      only: { files: ['a.test.js'], names: ['s (1) > a+b', 'p'] },
    });

    assert.deepEqual(outcomes(report), [
      'a.test.js: p > c: passed',
      'a.test.js: p: passed',
      'a.test.js: s (1) > a+b: passed',
    ]);
  });

  it('takes a filter as part of a name or of a path, and never as shell code', async () => {
    const root = tempFolder({
      'test/first.js': passing('drops files'),
      'test/second.js': passing('keeps files'),
    });
    const filtered = async (filter) => outcomes(await runIn(root, 'node --test', { filter }));

    assert.deepEqual(await filtered('drops fi'), ['test/first.js: drops files: passed']);
    assert.deepEqual(await filtered('second'), ['test/second.js: keeps files: passed']);
    assert.deepEqual(await filtered("'; touch ran; $(touch ran) ("), []);
    assert.ok(!existsSync(join(root, 'ran')));
  });

  it('names the file that declares a test, behind a shared helper, an index file or a compiler', async () => {
    const root = tempFolder({
      'helper.js': `${HEAD}module.exports = (name) => test(name, () => {});`,
      'test/helped.js': "require('../helper')('helped');",
      'all/index.js': "require('./part');",
      'all/part.js': passing('gathered'),
      'src/typed.test.ts': '',
      'dist/typed.test.js': passing('compiled'),
    });
    const expected = [
      'all/part.js: gathered: passed',
      'src/typed.test.ts: compiled: passed',
      'test/helped.js: helped: passed',
    ];
    const only = { files: ['all/part.js', 'src/typed.test.ts', 'test/helped.js'] };

    const report = await runIn(root, 'node --test test/helped.js all/index.js dist/typed.test.js', {
      only,
    });

    assert.deepEqual([outcomes(report), report.isolatesFiles], [expected, false]);
  });

  it('takes the root out of a name only where it is a whole path', async () => {
    const root = tempFolder({
      'a.test.js': `${HEAD}test(__filename + ' is not ' + __dirname + 'x', () => {});`,
    });

    assert.deepEqual(outcomes(await runIn(root, 'node --test')), [
      `a.test.js: a.test.js is not ${root}x: passed`,
    ]);
  });

  it('reports from a script that calls run()', async () => {
    const root = tempFolder({
      'go.js': "require('node:test').run({ files: ['a.js', 'b.js'] }).resume();",
      'a.js': passing('a'),
      'b.js': failing('b'),
    });

    const report = await runIn(root, 'node go.js');

    assert.deepEqual(
      [outcomes(report), report.gap],
      [['a.js: a: passed', 'b.js: b: failure'], undefined],
    );
  });
});
