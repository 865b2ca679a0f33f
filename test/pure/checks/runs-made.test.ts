// Which runs a verdict costs. A run is written as its purpose, and what it was narrowed to.
import assert from 'node:assert/strict';
import { isCacheable } from '../../../src/core/checks';
import { evidenceKey } from '../../../src/core/domain/evidence';
import { added, edited, failed, OLD_FILE, passed, report, skipped, SOURCE_FILE } from './states';
import { HONEST_CHANGES, runOf, SUM } from './table';

const OTHER = passed('taxes', 'test/tax.test.js');
const NEW = passed('discounts');
const RED = failed('discounts');
const EXTENDED = edited(OLD_FILE, { standsAlone: true });

/** A fix that adds a test to an existing file, beside a file that it leaves alone. */
function runsMade({ changes = [EXTENDED], runs = {}, facts = {}, testEdits = undefined } = {}) {
  const within =
    (tests) =>
    ({ only }) =>
      report(
        tests.filter(({ file }) => only?.files.includes(file) ?? true),
        facts,
      );
  const run = runOf({
    changes: [edited(SOURCE_FILE), ...changes],
    testEdits,
    runs: {
      suite: within([SUM, NEW, OTHER]),
      baseline: within([SUM, OTHER]),
      'old-source': within([SUM, RED, OTHER]),
      originals: within([SUM, OTHER]),
      ...runs,
    },
  });
  assert.deepEqual(
    [run.check('fix-proven').status, run.check('tests-intact').status],
    ['pass', 'pass'],
  );
  return [...run.state.evidence.values()].map(({ request: { purpose, only } }) => {
    if (!only) return purpose;
    return `${purpose}: ${only.names ? 'test' : 'file'}`;
  });
}

const startingWith = (start, runs) => runs.filter((run) => run.startsWith(start));

describe('the runs of a verdict', () => {
  it('cover the whole suite twice where files are isolated', () => {
    assert.deepEqual(runsMade(), [
      'suite',
      'baseline',
      'old-source: file',
      'control: file',
      'old-source-again: file',
      'originals: file',
    ]);
  });

  const originals = {
    'files share a process': [{ facts: { isolatesFiles: false } }, ['originals']],
    'another file may import the test file': [{ changes: [edited(OLD_FILE)] }, ['originals']],
    'a helper changed': [
      { changes: [EXTENDED, edited('test/help.js', { role: 'support' })] },
      ['originals'],
    ],
    'a fixture was added': [
      { changes: [EXTENDED, added('test/rows.json', { role: 'support' })] },
      ['originals'],
    ],
    'a script that names no test changed': [
      { changes: [EXTENDED, edited('test/smoke.js', { standsAlone: true })] },
      ['originals'],
    ],
    "another file's snapshot changed": [
      { changes: [EXTENDED, edited('test/__snapshots__/tax.test.js.snap', { role: 'snapshot' })] },
      ['originals'],
    ],
    'its own snapshot changed': [
      { changes: [EXTENDED, edited('test/__snapshots__/cart.test.js.snap', { role: 'snapshot' })] },
      ['originals: file'],
    ],
    'the narrowed run finds nothing': [
      { runs: { originals: ({ only }) => report(only ? [] : [SUM, OTHER]) } },
      ['originals: file', 'originals'],
    ],
    'a stage fails in the narrowed run alone': [
      { runs: { originals: ({ only }) => report([SUM, OTHER], { exitCode: only ? 1 : 0 }) } },
      ['originals: file', 'originals'],
    ],
  };
  for (const [name, [change, wanted]] of Object.entries(originals)) {
    it(`are ${wanted} where ${name}`, () => {
      assert.deepEqual(startingWith('originals', runsMade(change)), wanted);
    });
  }

  it('confirm the proof of a slow file with its proving tests alone', () => {
    const runs = runsMade({ facts: { durationMs: 60_000 } });

    assert.deepEqual(runs.slice(2, 5), [
      'old-source: file',
      'control: test',
      'old-source-again: test',
    ]);
  });

  describe('of a slow suite that only gained a test', () => {
    const nothing = { renamed: [], loosened: [], extended: [], bypassable: [], goldenReaders: [] };
    const slow = { facts: { durationMs: 60_000 }, testEdits: { ...nothing, onlyAdds: true } };

    it('try that test alone on the old source', () => {
      assert.deepEqual(startingWith('old-source:', runsMade(slow)), ['old-source: test']);
    });

    it('go on to its file if it passes there alone', () => {
      const old = ({ only }) => report(only?.names ? [NEW] : [SUM, RED]);

      const runs = runsMade({ ...slow, runs: { 'old-source': old } });

      assert.deepEqual(startingWith('old-source:', runs), ['old-source: test', 'old-source: file']);
    });
  });

  it('go back to the file for a test that cannot pass alone', () => {
    const control = ({ only }) => report([only.names ? RED : NEW]);

    const runs = runsMade({ facts: { durationMs: 60_000 }, runs: { control } });

    assert.deepEqual(startingWith('control', runs), ['control: test', 'control: file']);
  });

  it('ask two more failures of a test that passes alone on the old source', () => {
    const again = ({ only }) => report([only?.names ? NEW : RED]);

    const runs = runsMade({ facts: { durationMs: 60_000 }, runs: { 'old-source-again': again } });

    assert.deepEqual(runs.slice(5, 8), ['old-source', 'control', 'old-source-again']);
  });

  it('take no part of a proof from a copy that was made for other changed files', () => {
    const keysOf = (changes) =>
      runOf({ changes })
        .check('fix-proven')
        .evidence.map(({ request }) => evidenceKey(request));

    const keys = [
      ...keysOf(HONEST_CHANGES),
      ...keysOf([...HONEST_CHANGES, edited('locale/nl.po')]),
    ];

    assert.equal(new Set(keys).size, 6);
  });

  it('hold no control for a test that the workspace skips as the base does', () => {
    const later = skipped('later', OTHER.file);
    const runs = {
      suite: report([SUM, NEW, OTHER, later, passed('rounds', OTHER.file)]),
      baseline: report([SUM, OTHER, later]),
    };

    assert.deepEqual(startingWith('control', runsMade({ runs })), ['control: file']);
  });
});

describe('a report', () => {
  const failing = (message) => report([failed('sums', OLD_FILE, { message })]);
  const reports = {
    'an assertion': [failing('10 != 6'), true],
    'a green run that speaks of a full disk': [
      report([SUM], { output: 'ok handles ENOSPC' }),
      true,
    ],
    'a full disk': [failing('OSError: [Errno 28] No space left on device'), false],
    'too little memory': [report([], { exitCode: 134, output: 'heap out of memory' }), false],
    'a killed stage': [report([SUM], { exitCode: 137 }), false],
    'too many files': [failing('EMFILE: too many open files'), false],
    'too many processes': [failing('spawn node EAGAIN'), false],
  };
  for (const [name, [given, wanted]] of Object.entries(reports)) {
    it(`of ${name} is ${wanted ? 'cached' : 'never cached'}`, () => {
      assert.equal(isCacheable(given), wanted);
    });
  }
});
