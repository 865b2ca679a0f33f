import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPackage, nodeProject, outcomes, runIn } from '../support/toolchains';

const HEAD = "const test = require('ava'); const lib = require('./lib');\n";
const LIB = { 'lib.js': 'exports.one = () => 1; exports.crashes = (value) => value.depth.size;' };

describeWithPackage('ava', () => {
  for (const options of ['--fail-fast', '--tap --no-worker-threads']) {
    it(`reports each test and each file that does not load, under ${options}`, async () => {
      const root = nodeProject(`ava ${options}`, {
        ...LIB,
        'a.test.js':
          HEAD +
          [
            "test('fails', (t) => t.is(lib.one(), 2));",
            "test('passes', (t) => t.pass()); test.skip('skipped', (t) => t.pass()); test.todo('later'); test.failing('known', (t) => t.fail());",
            "test('crashes', (t) => t.is(lib.crashes({}), 1));",
            "test('calls', (t) => t.is(lib.added(), 1));",
            "test('probes', (t) => t.is(typeof lib.added, 'function'));",
          ].join('\n'),
        'b.test.js': `${HEAD}require('./added');`,
      });

      const report = await runIn(root);

      const expected = [
        'calls: missing-symbol',
        'crashes: failure',
        'fails: failure',
        'known: todo',
        'later: todo',
        'passes: passed',
        'probes: missing-symbol',
        'skipped: skipped',
      ];
      assert.deepEqual(
        outcomes(report),
        expected.map((outcome) => `a.test.js: ${outcome}`),
      );
      assert.deepEqual(
        report.errors.map(({ file, failure }) => [file, failure.kind]),
        [['b.test.js', 'load']],
      );
      assert.deepEqual(
        [report.gap, report.runners, report.isolatesFiles],
        [undefined, ['ava'], true],
      );
      assert.deepEqual(report.tests.find(({ name }) => name === 'fails').failure.location, {
        file: 'a.test.js',
        line: 2,
      });
    });
  }

  it('has a gap after process.exit(0)', async () => {
    const root = nodeProject('ava', {
      ...LIB,
      'a.test.js': `${HEAD}test.serial('passes', (t) => t.pass()); test('exits', () => process.exit(0));`,
    });

    assert.match((await runIn(root)).gap, /a\.test\.js ended before/);
  });

  it('runs only the selected files, and writes no snapshot even under -u', async () => {
    const root = nodeProject('ava -u', {
      ...LIB,
      'a.test.js': `${HEAD}test('shape', (t) => t.snapshot(lib.one()));`,
      'b.test.js': `${HEAD}test('other', (t) => t.pass());`,
    });

    const report = await runIn(root, 'npm test', { only: { files: ['a.test.js'] } });

    assert.deepEqual(
      [outcomes(report), report.gap, existsSync(join(root, 'a.test.js.snap'))],
      [['a.test.js: shape: snapshot'], undefined, false],
    );
  });
});
