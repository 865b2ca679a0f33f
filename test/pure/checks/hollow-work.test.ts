import {
  added,
  edited,
  failed,
  failure,
  NEW_FILE,
  OLD_FILE,
  report,
  skipped,
  SOURCE_FILE,
} from './states';
import { checkTable, SUM } from './table';

const REFUSED = { status: 'fail', findings: ['no-proof'] };
const NO_EDITS = { renamed: [], loosened: [], extended: [], bypassable: [], goldenReaders: [] };

describe('a new test that runs nothing', () => {
  const declared = {
    file: NEW_FILE,
    name: 'discounts',
    hasComputedName: false,
    suites: [],
    first: 1,
    last: 2,
  };
  const asTests = {
    options: { kind: 'tests' },
    changes: [added(NEW_FILE)],
    testEdits: { ...NO_EDITS, hollow: [declared] },
  };

  checkTable('fix-proven', {
    'one that passes': { ...asTests, ...REFUSED, detail: /checked by the new `discounts`/ },
    'one that is skipped': {
      ...asTests,
      runs: { suite: report([SUM, skipped('discounts', NEW_FILE)]) },
      status: 'pass',
    },
  });
});

describe('an old test as the proof of a feature', () => {
  const discount = { name: 'discount', line: 3, mark: 0, isNew: true, emptying: 'possible' };
  const standingIn = (askingNothingNew) => ({
    options: { kind: 'feature' },
    changes: [edited(SOURCE_FILE), edited(OLD_FILE)],
    code: [{ path: SOURCE_FILE, form: 'code', statements: [], functions: [discount] }],
    testEdits: { ...NO_EDITS, askingNothingNew },
    runs: {
      suite: report([SUM]),
      'old-source': report([], {
        errors: [{ file: OLD_FILE, failure: failure({ kind: 'load' }) }],
      }),
      emptied: report([failed('sums')]),
    },
  });

  checkTable('fix-proven', {
    'a file that asks for more': { ...standingIn([]), status: 'pass' },
    'a file that asks for nothing new': { ...standingIn([OLD_FILE]), ...REFUSED },
  });
});
