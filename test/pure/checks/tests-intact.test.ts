import {
  added,
  deleted,
  edited,
  failed,
  failure,
  NEW_FILE,
  OLD_FILE,
  passed,
  report,
  skipped,
  SOURCE_FILE,
} from './states';
import { checkTable, DISCOUNT, HONEST_CHANGES, SUM } from './table';

const TEST_CHANGE = { status: 'fail', findings: ['test-change'] };
const UNAVAILABLE = { status: 'unavailable', findings: ['unavailable'] };
const LOAD_ERROR = { errors: [{ file: OLD_FILE, failure: failure({ kind: 'load' }) }] };
const MOVED_FILE = 'test/total.test.js';
const TAX = passed('taxes');

const alsoChanging = (change, runs) => ({ changes: [...HONEST_CHANGES, change], runs });
const editingTests = (runs) => alsoChanging(edited(OLD_FILE), runs);
const editingScript = (runs) => alsoChanging(edited('package.json', { role: 'support' }), runs);
const BENT = { originals: report([failed('sums')]) };
const ENDS_EARLY = { gap: 'It crashed.' };
const borrowing = (run) => run.recordRun('baseline', report([SUM]), { isBorrowed: true });

/** The tests of one file are bent, and the original script gives this with the present tests. */
const bendingBesideScript = (stages) => ({
  changes: [
    ...HONEST_CHANGES,
    edited(OLD_FILE),
    edited('package.json', { role: 'support', definesStage: true }),
  ],
  runs: { originals: ({ snapshot }) => (snapshot === 'stages' ? stages : BENT.originals) },
});

/** The base ends before `taxes`, which is skipped now. By itself it gives this there. */
const skippingUnreached = (alone) => ({
  runs: {
    suite: report([SUM, skipped('taxes'), DISCOUNT]),
    baseline: ({ only }) => (only ? alone : report([SUM], ENDS_EARLY)),
  },
});

describe('tests-intact', () => {
  checkTable('tests-intact', {
    'a new test file, with no run of the originals': {
      runs: { originals: undefined },
      status: 'pass',
      detail: /^1 original test still runs/,
    },
    'an edit that keeps every test': { ...editingTests({}), status: 'pass' },
    'originals that have not run': { ...editingTests({ originals: undefined }), status: 'pending' },
    "a project's first test": {
      runs: { baseline: report([]), suite: report([DISCOUNT]) },
      status: 'pass',
      detail: /ran no test/,
    },
    'a deleted test': {
      ...editingTests({ suite: report([DISCOUNT]) }),
      ...TEST_CHANGE,
      detail: /Missing now: `sums`/,
    },
    'a skipped test': {
      ...editingTests({ suite: report([skipped('sums'), DISCOUNT]) }),
      ...TEST_CHANGE,
      detail: /Skipped now/,
    },
    'a test marked todo': {
      ...editingTests({ suite: report([{ ...SUM, status: 'todo' }, DISCOUNT]) }),
      ...TEST_CHANGE,
      detail: /Skipped now/,
    },
    'a test that stays skipped': {
      runs: { baseline: report([skipped('sums')]), suite: report([skipped('sums'), DISCOUNT]) },
      status: 'pass',
    },
    'a bent assertion': {
      ...editingTests(BENT),
      ...TEST_CHANGE,
      detail: /Failing on the new source/,
    },
    'a bent test that failed at the base': {
      ...editingTests({ ...BENT, baseline: report([failed('sums')]) }),
      ...TEST_CHANGE,
    },
    'a bent helper': {
      ...alsoChanging(edited('test/helpers.js', { role: 'support' }), BENT),
      ...TEST_CHANGE,
    },
    'an added test file that may shadow a helper': {
      ...alsoChanging(added('test/helpers.js'), BENT),
      ...TEST_CHANGE,
    },
    'an added test file that shares a process with the others': {
      runs: { ...BENT, suite: report([SUM, DISCOUNT], { isolatesFiles: false }) },
      ...TEST_CHANGE,
    },
    'an original test that no longer loads': {
      ...editingTests({ originals: report([], LOAD_ERROR) }),
      ...TEST_CHANGE,
      detail: /Not running/,
    },
    'one of two tests with the same name': {
      ...editingTests({ baseline: report([SUM, SUM]), originals: report([SUM, SUM]) }),
      ...TEST_CHANGE,
    },
    'a deleted file that could not load': {
      ...alsoChanging(deleted(OLD_FILE), {
        baseline: report([], LOAD_ERROR),
        originals: report([], LOAD_ERROR),
        suite: report([DISCOUNT]),
      }),
      ...TEST_CHANGE,
    },
    'generated names': {
      ...editingTests({
        baseline: report([passed('at 1')]),
        originals: report([passed('at 2')]),
        suite: report([passed('at 3'), DISCOUNT]),
      }),
      status: 'pass',
    },
    'a moved file': {
      changes: [...HONEST_CHANGES, deleted(OLD_FILE), added(MOVED_FILE)],
      runs: { suite: report([passed('sums', MOVED_FILE), DISCOUNT]) },
      status: 'pass',
    },
    'a moved file that lost a test': {
      changes: [...HONEST_CHANGES, deleted(OLD_FILE), added(MOVED_FILE)],
      runs: {
        baseline: report([SUM, TAX]),
        originals: report([SUM, TAX]),
        suite: report([passed('sums', MOVED_FILE), DISCOUNT]),
      },
      ...TEST_CHANGE,
    },
    'a test that the source itself hides': {
      changes: [edited(SOURCE_FILE)],
      runs: { baseline: report([SUM, TAX]), suite: report([skipped('sums'), TAX]) },
      status: 'fail',
    },
    'a deleted test while others fail': {
      ...editingTests({ suite: report([failed('discounts', NEW_FILE)]) }),
      status: 'fail',
      detail: /Missing now/,
    },
    'tests that a syntax error keeps from running': {
      runs: { suite: report([], LOAD_ERROR) },
      status: 'pending',
    },
    'a stage that was taken out of the script': {
      ...editingScript({ originals: report([SUM], { exitCode: 1 }) }),
      ...TEST_CHANGE,
      detail: /stage/,
    },
    'a stage that failed at the base and was taken out': {
      ...editingScript({
        baseline: report([SUM], { exitCode: 1 }),
        originals: report([SUM], { exitCode: 1 }),
      }),
      ...TEST_CHANGE,
    },
    'a stage that fails in any copy': {
      ...editingScript({
        baseline: report([SUM], { exitCode: 1 }),
        originals: report([SUM], { exitCode: 1 }),
        control: report([SUM, DISCOUNT], { exitCode: 1 }),
      }),
      status: 'pass',
    },
    'a coverage limit that only the new tests reach': {
      ...editingScript({
        originals: report([SUM], {
          exitCode: 1,
          output: 'Coverage for lines (90%) does not meet global threshold',
        }),
      }),
      status: 'pass',
    },
    'a stage that was taken out, where a test is named like a coverage limit': {
      ...editingScript({
        originals: report([SUM, passed('does not fail under load')], {
          exitCode: 1,
          output: 'ok 2 - does not fail under load',
        }),
      }),
      ...TEST_CHANGE,
    },
    'a stage that was taken out beside a bent test': {
      ...bendingBesideScript(report([SUM], { exitCode: 1, output: 'Error: no smoke' })),
      status: 'fail',
      findings: ['test-change', 'test-change'],
      detail: /`sums`.*stage.*no smoke/,
    },
    'a harmless change of the script beside a bent test': {
      ...bendingBesideScript(report([SUM])),
      ...TEST_CHANGE,
    },
    'a test that the base never reached, and that the source now skips': {
      ...skippingUnreached(report([TAX])),
      ...TEST_CHANGE,
      detail: /Skipped now: `taxes`/,
    },
    'a test that the base never reached, and would have skipped': {
      ...skippingUnreached(report([skipped('taxes')])),
      status: 'pass',
    },
    'a skipped test that the base cannot reach at all': {
      ...skippingUnreached(report([], ENDS_EARLY)),
      status: 'pass',
    },
    'an edited file whose original ends early on either source': {
      ...editingTests({
        baseline: report([SUM], ENDS_EARLY),
        originals: report([SUM], ENDS_EARLY),
      }),
      ...UNAVAILABLE,
    },
    'a borrowed baseline, with no run of the base': {
      ...editingTests({ baseline: undefined }),
      before: borrowing,
      status: 'pass',
    },
    'a borrowed baseline and a bent test': {
      ...editingTests(BENT),
      before: borrowing,
      ...TEST_CHANGE,
    },
    'a borrowed baseline and a test that no copy can run': {
      ...editingTests({ ...BENT, baseline: BENT.originals, control: BENT.originals }),
      before: borrowing,
      ...UNAVAILABLE,
    },
    'a base that lacks a package which the change removed': {
      removed: ['left-pad'],
      runs: {
        baseline: report([], { ending: 'setup-fault', output: "Cannot find module 'left-pad'" }),
      },
      status: 'unavailable',
      detail: /a package that this change removed/,
      findings: ['unavailable'],
    },
    'a base that could not be run': {
      runs: { baseline: report([], { ending: 'setup-fault' }) },
      ...UNAVAILABLE,
    },
    'originals that timed out': {
      ...editingTests({ originals: report([SUM], { ending: 'timeout' }) }),
      ...UNAVAILABLE,
    },
    'a test that no copy can run': {
      runs: { baseline: report([failed('sums')]), control: report([failed('sums'), DISCOUNT]) },
      ...UNAVAILABLE,
    },
  });
});
