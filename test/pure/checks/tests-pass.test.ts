import { failed, failure, OLD_FILE, passed, report, skipped } from './states';
import { checkTable, SUM } from './table';

const PRINTER = failed('prints');
const CRASHED = report([SUM, PRINTER], { gap: 'It crashed.' });
const withOldFailure = (suite) => ({ suite, baseline: report([SUM, PRINTER]) });
const suiteOf = (tests, more = {}) => ({ suite: report(tests, more) });
const targeting = (target, tests) => ({ options: { targets: [target] }, runs: suiteOf(tests) });

describe('tests-pass', () => {
  checkTable('tests-pass', {
    'a green suite': {
      runs: suiteOf([SUM, skipped('later')]),
      status: 'pass',
      detail: /1 test passed, 1 skipped/,
    },
    'a skipped test, which it names': {
      runs: suiteOf([SUM, skipped('later')]),
      status: 'pass',
      detail: /Skipped: `later`.*`CI`/,
    },
    'a test file that the run left out, which it names': {
      runs: suiteOf([SUM], { unreachedFiles: ['test/local.test.js'] }),
      status: 'pass',
      detail: /No test ran in `test\/local.test.js`.*`CI`/,
    },
    'a stage that fails before the tests': {
      runs: suiteOf([], {
        exitCode: 1,
        gap: 'It did not start.',
        output: '> node build.js\nno licence\nnpm error code 1\n',
      }),
      status: 'fail',
      detail: /It printed `no licence`/,
    },
    'a stage that fails after them': {
      runs: suiteOf([SUM], {
        exitCode: 1,
        output: '✔ throws an error\n3:1 error no-var\n1 problem',
      }),
      status: 'fail',
      detail: /It printed `3:1 error no-var`/,
    },
    'a full disk': {
      runs: suiteOf([failed('sums', OLD_FILE, { message: 'ENOSPC: write' })]),
      status: 'fail',
      detail: /out of disk space/,
    },
    'no test command': { options: { testCommand: null }, status: 'unavailable' },
    'a suite that has not run': { runs: { suite: undefined }, status: 'pending' },
    'a suite that ran on other files': { after: (run) => run.editFiles(), status: 'stale' },
    'a missing runner': { runs: suiteOf([], { ending: 'setup-fault' }), status: 'unavailable' },
    'a run that was cut off': {
      runs: suiteOf([SUM], { ending: 'cancelled' }),
      status: 'unavailable',
    },
    'a timeout': {
      runs: suiteOf([SUM], { ending: 'timeout' }),
      status: 'fail',
      detail: /timed out/,
    },
    'a report with a gap': {
      runs: suiteOf([SUM], { gap: 'It crashed.' }),
      status: 'fail',
      detail: /It crashed/,
    },
    'a test that ends the run at the base too': {
      runs: { suite: CRASHED, baseline: CRASHED },
      status: 'fail',
      detail: /breaks off at the base too.*Failing: `prints`/,
    },
    'a test that ends the run only now': {
      runs: { suite: CRASHED },
      status: 'fail',
      detail: /It crashed\. Failing: `prints`/,
    },
    'a bad exit status with no failing test': {
      runs: suiteOf([SUM], { exitCode: 3 }),
      status: 'fail',
      detail: /status 3, although no test failed\.$/,
    },
    'a bad exit status that the base has too': {
      runs: suiteOf([SUM], { exitCode: 3 }),
      before: (run) => run.recordRun('baseline', report([SUM], { exitCode: 3 })),
      status: 'fail',
      detail: /It does at the base too/,
    },
    'a failure that the command swallows': {
      runs: suiteOf([SUM, PRINTER], { exitCode: 0 }),
      status: 'fail',
      detail: /`prints`/,
    },
    'a file that does not load': {
      runs: suiteOf([SUM], { errors: [{ file: OLD_FILE, failure: failure({ kind: 'load' }) }] }),
      status: 'fail',
      detail: /outside any test/,
    },
    'nothing but skipped tests': {
      runs: suiteOf([skipped('sums')]),
      status: 'fail',
      detail: /ran no test/,
    },
    'an unknown runner that exits 0': {
      runs: suiteOf([], { runners: [] }),
      status: 'pass',
      detail: /exit status alone/,
    },
    'an unknown runner that prints an error': {
      runs: suiteOf([], { runners: [], exitCode: 2, output: 'building\nerror TS2322' }),
      status: 'fail',
      detail: /status 2: `error TS2322`/,
    },
    'a target under an unknown runner': {
      options: { targets: ['sums'] },
      runs: suiteOf([], { runners: [] }),
      status: 'unavailable',
    },
    'a target without its suite and parameters': {
      ...targeting('sums', [passed('Cart::sums[2]')]),
      status: 'pass',
    },
    'a target that is a file': { ...targeting(OLD_FILE, [SUM]), status: 'pass' },
    'a target that is part of a word': { ...targeting('ums', [SUM]), status: 'fail' },
    'a target that was skipped': { ...targeting('later', [SUM, skipped('later')]), status: 'fail' },
    'red and then green on the same files': {
      before: (run) =>
        [failed('sums'), SUM].forEach((test) => run.recordRun('suite', report([test]))),
      status: 'pass',
      detail: /Flaky: `sums`/,
    },
    'a failure that the base has too': {
      runs: withOldFailure(report([SUM, PRINTER])),
      status: 'fail',
      findings: ['preexisting-failure'],
    },
    'an old failure that was allowed in advance': {
      options: { allowPreexisting: true },
      runs: withOldFailure(report([SUM, PRINTER])),
      status: 'waived',
      findings: ['preexisting-failure'],
    },
    'an old failure beside a new one': {
      runs: withOldFailure(report([failed('sums'), PRINTER])),
      status: 'fail',
      detail: /New failures: `sums`/,
    },
    'an old failure that fails in another way': {
      runs: withOldFailure(report([SUM, failed('prints', OLD_FILE, { signature: 'on fire' })])),
      status: 'fail',
    },
    'an old failure in a run that stopped early': {
      runs: withOldFailure(report([SUM, PRINTER], { gap: 'It bailed.' })),
      status: 'fail',
    },
    'an old failure where no test passes': {
      runs: withOldFailure(report([PRINTER])),
      status: 'fail',
      detail: /No test passes/,
    },
  });
});
