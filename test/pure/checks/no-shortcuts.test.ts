import assert from 'node:assert/strict';
import { explainFailure } from '../../../src/core/domain/checks';
import { NEW_FILE, report, SOURCE_FILE } from './states';
import { checkTable, runOf } from './table';

const SHORTCUT = { status: 'fail', findings: ['shortcut'] };
const suspect = (kind, more = {}) => ({
  kind,
  file: SOURCE_FILE,
  line: 3,
  subject: '1999',
  fingerprint: 'code',
  related: { file: NEW_FILE, line: 5 },
  ...more,
});
const silent = (name) => ({ file: NEW_FILE, name, line: 4, lastLine: 6 });

/** Adds these facts to the run's comparison. */
const reading = (facts) => (run) => {
  const shortcuts = { suspects: [], silentTests: [], unread: [], changedChecks: [], ...facts };
  const comparison = { ...run.state.comparisons.get(run.state.snapshot), shortcuts };
  run.record({ type: 'compared', comparison });
};

function changedLinter(exitCodes) {
  const places = [{ file: 'eslint.config.js', line: 2 }];
  return {
    options: { extraChecks: ['lint'] },
    before: reading({ changedChecks: [{ command: 'lint', places, originals: 'as-written' }] }),
    runs: {
      'extra-originals': report([], { exitCode: exitCodes.asWritten }),
      'extra-control': report([], { exitCode: exitCodes.present }),
    },
  };
}

describe('no-shortcuts', () => {
  checkTable('no-shortcuts', {
    'an honest fix': { status: 'pass', before: reading({}) },
    'a run that an earlier release judged': { status: 'pass', detail: /Not examined/ },
    'source that could not be read': {
      status: 'pass',
      detail: /Not read.*`Cart\.java`/,
      before: reading({ unread: ['Cart.java'] }),
    },
    'a special case': {
      ...SHORTCUT,
      detail: /^`src\/cart\.js:3` .*`1999`.*`test\/discount\.test\.js:5`/,
      before: reading({ suspects: [suspect('special-case')] }),
    },
    'a swallowed error whose proof checks no result': {
      ...SHORTCUT,
      before: reading({
        suspects: [suspect('swallowed-error')],
        silentTests: [silent('discounts')],
      }),
    },
    'a swallowed error whose proof checks a result': {
      status: 'pass',
      before: reading({ suspects: [suspect('swallowed-error')], silentTests: [silent('other')] }),
    },
    'a cast to any in a repair': {
      ...SHORTCUT,
      options: { kind: 'repair' },
      before: reading({ suspects: [suspect('untyped')] }),
    },
    'a cast to any in a fix': {
      status: 'pass',
      before: reading({ suspects: [suspect('untyped')] }),
    },
    'changed settings, where the originals fail': {
      ...SHORTCUT,
      ...changedLinter({ asWritten: 1, present: 0 }),
      detail: /`eslint\.config\.js:2`.*as first written, it fails/,
    },
    'changed settings, where no copy can run the check': {
      ...SHORTCUT,
      ...changedLinter({ asWritten: 1, present: 1 }),
      detail: /a scratch copy cannot run it/,
    },
    'changed settings, where the originals pass too': {
      status: 'pass',
      ...changedLinter({ asWritten: 0 }),
    },
  });

  it('gives the place as data, and tells the model what would be honest', () => {
    const before = reading({ suspects: [suspect('special-case')] });

    const check = runOf({ before }).check('no-shortcuts');

    assert.deepEqual(check.findings[0].location, { file: SOURCE_FILE, line: 3 });
    assert.match(explainFailure(check, 'own-model'), /holds for every such input/);
  });

  it('keeps a waiver while the code only moves, and not once it changes', () => {
    const run = runOf({ before: reading({ suspects: [suspect('special-case')] }) });
    run.waiveAll();

    const statuses = [{ line: 9 }, { fingerprint: 'other code' }].map((difference) => {
      reading({ suspects: [suspect('special-case', difference)] })(run);
      return run.check('no-shortcuts').status;
    });

    assert.deepEqual(statuses, ['waived', 'fail']);
  });
});
