import assert from 'node:assert/strict';
import {
  added,
  edited,
  failed,
  failure,
  NEW_FILE,
  OLD_FILE,
  passed,
  report,
  SOURCE_FILE,
} from './states';
import { checkTable, DISCOUNT, HONEST_CHANGES, runOf, SUM } from './table';

const NO_PROOF = { status: 'fail', findings: ['no-proof'] };
const TEST_CHANGE = { status: 'fail', findings: ['test-change'] };
const RED = failed('discounts', NEW_FILE);
const HANGS = report([], { ending: 'timeout', exitCode: null, gap: 'It did not end.' });
const EXITS = report([], { exitCode: 1, gap: 'It exited.', crashedIn: [NEW_FILE] });

const unloaded = (file, message = 'NameError: os', more = {}) =>
  report([], {
    errors: [{ file, failure: failure({ kind: 'load', message, signature: message }) }],
    ...more,
  });
const sourceOnly = (baseline) => ({
  changes: [edited(SOURCE_FILE)],
  runs: { suite: report([SUM]), baseline, 'old-source-again': baseline },
});
const declared = (name, file = OLD_FILE) => ({
  file,
  name,
  hasComputedName: false,
  suites: [],
  first: 1,
  last: 9,
});
const edits = (facts) => ({
  renamed: [],
  loosened: [],
  extended: [],
  bypassable: [],
  goldenReaders: [],
  ...facts,
});

describe('fix-proven, by other ways than an assertion', () => {
  checkTable('fix-proven', {
    'an old test file that did not load': { ...sourceOnly(unloaded(OLD_FILE)), status: 'pass' },
    'old source that did not compile': { ...sourceOnly(unloaded(SOURCE_FILE)), status: 'pass' },
    'an old test of a forgotten export': {
      ...sourceOnly(report([failed('sums', OLD_FILE, { kind: 'missing-symbol' })])),
      status: 'pass',
    },
    'an old test that hung': { ...sourceOnly(HANGS), status: 'pass', detail: /hangs/ },
    'an old test that lacks a package which the change removed': {
      ...sourceOnly(unloaded(OLD_FILE, "Cannot find module 'left-pad/fast'")),
      removed: ['left-pad'],
      ...NO_PROOF,
    },
    'an old file that fails to load for a new reason': {
      changes: [edited(SOURCE_FILE), edited(OLD_FILE)],
      runs: {
        suite: report([SUM]),
        baseline: unloaded(OLD_FILE),
        'old-source': unloaded(OLD_FILE, 'ImportError: helper'),
      },
      ...NO_PROOF,
    },
    'a new test that hangs': { runs: { 'old-source': HANGS }, status: 'pass', detail: /hangs/ },
    'a new test that exits': { runs: { 'old-source': EXITS }, status: 'pass', detail: /ends its/ },
    'a hang that does not come again': {
      runs: { 'old-source': HANGS, 'old-source-again': report([DISCOUNT]) },
      ...NO_PROOF,
    },
    'a slow first run, that fails once it has the time': {
      runs: {
        'old-source': ({ timeLimitMs }) => (timeLimitMs ? HANGS : report([RED])),
        'old-source-again': report([RED]),
      },
      status: 'pass',
      detail: /fails on the old source/,
    },
    'a test that takes most of the time limit anyway': {
      runs: { 'old-source': HANGS, control: report([DISCOUNT], { durationMs: 400_000 }) },
      ...NO_PROOF,
    },
    'a crash for want of something new': {
      runs: {
        'old-source': unloaded(NEW_FILE, 'no module', { gap: 'It exited.', crashedIn: [''] }),
      },
      ...NO_PROOF,
    },
    'a stage that stops the command before any test': {
      runs: { 'old-source': report([], { exitCode: 1, gap: 'A later stage never ran.' }) },
      ...NO_PROOF,
    },
    ...Object.fromEntries(
      Object.entries({ '10 != 6': { status: 'pass' }, 'tax is not a function': NO_PROOF }).map(
        ([message, wanted]) => [
          `a file that loads with the added source, and says "${message}"`,
          {
            oldSourceWithAdded: 'with-added',
            runs: {
              'old-source': ({ snapshot }) =>
                snapshot === 'with-added'
                  ? report([failed('discounts', NEW_FILE, { message })])
                  : unloaded(NEW_FILE),
            },
            ...wanted,
          },
        ],
      ),
    ),
    'an assertion behind a type error': {
      runs: {
        'old-source': ({ ignoresTypeErrors }) =>
          ignoresTypeErrors
            ? report([RED])
            : unloaded(NEW_FILE, 'type', { output: 'error TS2322' }),
      },
      status: 'pass',
    },
    'a golden file that the change wrote': {
      changes: [...HONEST_CHANGES, added('test/cart.golden', { role: 'snapshot' })],
      testEdits: edits({
        goldenReaders: [{ test: declared('discounts', NEW_FILE), files: ['test/cart.golden'] }],
      }),
      ...TEST_CHANGE,
    },
    'a test whose name is random': {
      runs: { 'old-source': report([failed('discounts[7f3a]', NEW_FILE)]) },
      ...NO_PROOF,
      detail: /name changes from run to run/,
    },
    'a new target that proves': { options: { targets: ['discounts'] }, status: 'pass' },
    'an old target that always passed': { options: { targets: ['sums'] }, status: 'pass' },
    'a new target that passes on the old source': {
      options: { targets: ['empty'] },
      runs: { suite: report([SUM, DISCOUNT, passed('empty', NEW_FILE)]) },
      ...NO_PROOF,
      detail: /target `empty`/,
    },
    'a fix in what counts as a helper': {
      options: { kind: 'fix' },
      changes: [edited('test/server.js', { role: 'support' })],
      ...NO_PROOF,
      detail: /--source GLOB/,
    },
  });

  it('gives the old source ten times as long as the control, and at least 5 s', () => {
    const limitAfter = (durationMs) => {
      const run = runOf({
        runs: { 'old-source': HANGS, control: report([DISCOUNT], { durationMs }) },
      });
      return run.check('fix-proven').evidence.at(-1).request.timeLimitMs;
    };
    assert.deepEqual([limitAfter(100), limitAfter(2000)], [5000, 20_000]);
  });
});

describe('tests-intact, by the syntax of the tests', () => {
  const changes = [...HONEST_CHANGES, edited(OLD_FILE)];
  const renamed = edits({ renamed: [{ before: declared('sums'), after: declared('adds up') }] });
  const withSuite = (...tests) => ({ suite: report([...tests, DISCOUNT]) });
  const rows = (...names) => names.map((name) => passed(`row[${name}]`));
  const table = {
    baseline: report(rows('1-a', '2-b')),
    originals: report(rows('1-a', '2-b')),
    ...withSuite(...rows('1-a', '2-c', '3-b')),
  };
  const guarded = (marksRun) => {
    const bypassable = { file: OLD_FILE, line: 5, key: 'key' };
    const { changes, runs } = sourceOnly(report([failed('sums', OLD_FILE, { bypassable })]));
    return { changes, runs: { ...runs, lines: report([SUM], { marksRun }) } };
  };

  checkTable('tests-intact', {
    'a renamed test': {
      changes,
      testEdits: renamed,
      runs: withSuite(passed('adds up')),
      status: 'pass',
    },
    'a renamed test that does not run': {
      changes,
      testEdits: renamed,
      runs: withSuite(),
      ...TEST_CHANGE,
    },
    'a renamed test that fails as first written': {
      changes,
      testEdits: renamed,
      runs: { ...withSuite(passed('adds up')), originals: report([failed('sums')]) },
      ...TEST_CHANGE,
      detail: /as first written/,
    },
    'a row that moved down': {
      changes,
      testEdits: edits({ extended: [OLD_FILE] }),
      runs: table,
      status: 'pass',
    },
    'a row that may have been replaced': {
      changes,
      testEdits: edits({}),
      runs: table,
      ...TEST_CHANGE,
    },
    'an emptied test': {
      changes,
      testEdits: edits({
        loosened: [{ file: OLD_FILE, line: 3, name: 'sums', how: 'lost', assertion: 'a' }],
      }),
      ...TEST_CHANGE,
      detail: /`sums` lost `a` \(test\/cart.test.js:3\)/,
    },
    'a test that now passes its failed assertion': {
      ...guarded([{ file: OLD_FILE, mark: 0 }]),
      status: 'pass',
    },
    'a test that goes around its failed assertion': {
      ...guarded([]),
      ...TEST_CHANGE,
      detail: /without coming to/,
    },
    'a base that hangs': { ...sourceOnly(HANGS), status: 'pass' },
    'an original test that fails by chance': {
      changes,
      runs: { originals: ({ isRepeat }) => report([isRepeat ? SUM : failed('sums')]) },
      status: 'pass',
    },
  });
});

describe('tests-pass, when a test fails that passed at the base', () => {
  const suite = (passes, durationMs = 1) => ({
    suite: (request) => report([passes(request) ? SUM : failed('sums'), DISCOUNT], { durationMs }),
  });
  checkTable('tests-pass', {
    'a failure by chance': {
      runs: suite(({ isRepeat }) => isRepeat),
      status: 'pass',
      detail: /Flaky: `sums`/,
    },
    'a failure that comes again': { runs: suite(() => false), status: 'fail' },
    'a slow suite whose test passes only alone': {
      runs: suite(({ only }) => only, 60_000),
      status: 'fail',
    },
  });
});
