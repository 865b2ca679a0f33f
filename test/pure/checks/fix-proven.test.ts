import assert from 'node:assert/strict';
import {
  added,
  edited,
  failed,
  FAILING_LINE,
  failure,
  NEW_FILE,
  OLD_FILE,
  report,
  skipped,
  SOURCE_FILE,
} from './states';
import { checkTable, DISCOUNT, HONEST_CHANGES, runOf, SUM } from './table';

const NO_PROOF = { status: 'fail', findings: ['no-proof'] };
const UNAVAILABLE = { status: 'unavailable', findings: ['unavailable'] };
const RED = failed('discounts', NEW_FILE);
const SNAPSHOT_FILE = added('test/__snapshots__/discount.test.js.snap', { role: 'snapshot' });

const LACKS_CLIENT = report([], {
  errors: [
    {
      file: NEW_FILE,
      failure: failure({ kind: 'load', message: "Cannot find module './generated/client'" }),
    },
  ],
  notCarried: ['.cache/', 'src/generated/'],
});

const onOldSource = (tests, more = {}) => ({ 'old-source': report(tests, more) });
const failingBy = (kind) => onOldSource([failed('discounts', NEW_FILE, { kind })]);
const searchingAt = (first, last) => [
  edited(SOURCE_FILE),
  added(NEW_FILE, { sourceSearches: [{ first, last }] }),
];

describe('fix-proven', () => {
  checkTable('fix-proven', {
    'a new test that fails on the old source': {
      status: 'pass',
      detail: /^`discounts` \(new\) fails on the old source and passes now\.$/,
    },
    'an old test that failed at the base': {
      changes: [edited(SOURCE_FILE)],
      runs: {
        baseline: report([SUM, RED]),
        'old-source': undefined,
        'old-source-again': report([RED]),
      },
      status: 'pass',
      detail: /^`discounts` fails/,
    },
    'a test that only a changed fixture makes fail': {
      changes: [...HONEST_CHANGES, edited('test/cases.json', { role: 'support' })],
      runs: {
        'old-source': ({ only }) =>
          report(only?.files.includes(NEW_FILE) ? [DISCOUNT] : [failed('sums')]),
      },
      status: 'pass',
    },
    'a test that needs the rest of the suite': {
      runs: { control: ({ only }) => report([only ? RED : DISCOUNT]) },
      status: 'pass',
    },
    'a user who asked for no proof': { options: { noProof: true }, status: 'waived' },
    'no test command': { options: { testCommand: null }, status: 'unavailable' },
    'a failing suite': { runs: { suite: report([SUM, RED]) }, status: 'pending' },
    'a control that has not run': { runs: { control: undefined }, status: 'pending' },
    'files that changed since': { after: (run) => run.editFiles(), status: 'stale' },
    'a test with no fix': {
      options: { kind: 'fix' },
      changes: [added(NEW_FILE)],
      ...NO_PROOF,
      detail: /No source file changed/,
    },
    'a fix with no test': {
      changes: [edited(SOURCE_FILE)],
      runs: { suite: report([SUM]) },
      ...NO_PROOF,
      detail: /No test was added/,
    },
    'a test that passes on the old source': {
      runs: onOldSource([DISCOUNT]),
      ...NO_PROOF,
      detail: /`discounts` does not fail there/,
    },
    'a test of a new function': {
      runs: failingBy('missing-symbol'),
      ...NO_PROOF,
      detail: /uses something new/,
    },
    'a test file that cannot load on the old source': {
      runs: onOldSource([], { errors: [{ file: NEW_FILE, failure: failure({ kind: 'load' }) }] }),
      ...NO_PROOF,
      detail: /cannot be loaded there/,
    },
    'a test that fails where it searches the source': {
      changes: searchingAt(FAILING_LINE, FAILING_LINE),
      ...NO_PROOF,
      detail: /searches the text of the source/,
    },
    'a test that fails before such a search': {
      changes: searchingAt(FAILING_LINE + 1, 20),
      status: 'pass',
    },
    'a test that fails after such a search': {
      changes: searchingAt(1, FAILING_LINE - 1),
      status: 'pass',
    },
    'a test that fails on such a line of another file': {
      changes: searchingAt(1, 20),
      runs: onOldSource([
        failed('discounts', NEW_FILE, { location: { file: SOURCE_FILE, line: FAILING_LINE } }),
      ]),
      status: 'pass',
    },
    'a test that fails only once': {
      runs: { 'old-source-again': report([DISCOUNT]) },
      ...NO_PROOF,
      detail: /not a second time/,
    },
    'a test that is flaky on the new source': {
      before: (run) =>
        [RED, DISCOUNT].forEach((test) => run.recordRun('suite', report([SUM, test]))),
      ...NO_PROOF,
    },
    'a timeout on the old source': {
      runs: onOldSource([RED], { ending: 'timeout' }),
      ...NO_PROOF,
      detail: /timed out/,
    },
    'a copy that cannot be made': {
      runs: onOldSource([], { ending: 'setup-fault' }),
      ...UNAVAILABLE,
    },
    'a test that fails in any copy': {
      runs: { control: report([RED], { notCarried: ['dist'] }) },
      ...UNAVAILABLE,
      detail: /lacks the ignored `dist`/,
    },
    'a test that loads in no copy': {
      runs: { 'old-source': LACKS_CLIENT, control: LACKS_CLIENT },
      ...UNAVAILABLE,
      detail: /--carry 'src\/generated\/\*\*'`/,
    },
    'a test that every copy skips': {
      runs: {
        'old-source': report([skipped('discounts', NEW_FILE)]),
        control: report([skipped('discounts', NEW_FILE)]),
      },
      ...UNAVAILABLE,
    },
    'a test that simulates a full disk': {
      runs: onOldSource([failed('discounts', NEW_FILE, { message: 'ENOSPC' })]),
      status: 'pass',
    },
    'a new file that the command does not reach': {
      runs: { suite: report([SUM], { unreachedFiles: [NEW_FILE] }), 'old-source': report([SUM]) },
      ...NO_PROOF,
      detail: /runs no test in the new `test\/discount.test.js`/,
    },
    'a control that timed out': {
      runs: { control: report([DISCOUNT], { ending: 'timeout' }) },
      ...UNAVAILABLE,
    },
    'an unknown runner': { runs: { suite: report([], { runners: [] }) }, ...UNAVAILABLE },
    'a bumped dependency': { bumped: ['money'], ...UNAVAILABLE, detail: /`money`/ },
    'another installed version': {
      versions: { money: '1' },
      before: (run) => run.observe({ environment: { key: 'other', versions: { money: '2' } } }),
      ...UNAVAILABLE,
    },
    'a snapshot that the change wrote': {
      changes: [...HONEST_CHANGES, SNAPSHOT_FILE],
      runs: failingBy('snapshot'),
      status: 'fail',
      findings: ['test-change'],
    },
    'a snapshot that was there before': {
      runs: onOldSource([failed('sums', OLD_FILE, { kind: 'snapshot' })]),
      status: 'pass',
    },
  });

  it('runs only the new test file on the old source and in the control', () => {
    const { evidence } = runOf().check('fix-proven');

    const runs = evidence.map(({ request }) => [request.snapshot, request.only.files]);

    assert.deepEqual(runs, [
      ['old-source', [NEW_FILE]],
      ['present', [NEW_FILE]],
      ['old-source', [NEW_FILE]],
    ]);
  });
});
