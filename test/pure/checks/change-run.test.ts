import { added, edited, failed, NEW_FILE, report, SOURCE_FILE } from './states';
import { checkTable, DISCOUNT, HONEST_CHANGES, SUM } from './table';

const STATEMENT = { line: 3, mark: 0 };
const FAILING = report([failed('discounts', NEW_FILE)]);
const NOT_LOADED = report([], {
  errors: [{ file: NEW_FILE, failure: { kind: 'load', message: 'no', signature: 'no' } }],
});

const file = (path, more = {}) => ({ path, form: 'code', statements: [], functions: [], ...more });
const marked = (...marks) =>
  report([DISCOUNT], { marksRun: marks.map((mark) => ({ file: SOURCE_FILE, mark })) });

/** The facts of a row whose source changed so. */
const withCode = (...code) => ({
  before(run) {
    const comparison = run.state.comparisons.get(run.state.snapshot);
    run.record({ type: 'compared', comparison: { ...comparison, code } });
  },
});

describe('the lines that a fix runs', () => {
  const statement = file(SOURCE_FILE, { statements: [STATEMENT] });
  const data = file('rates.json', { form: 'data' });
  const asFix = { options: { kind: 'fix' } };
  const refused = { ...asFix, status: 'fail', findings: ['no-proof'] };

  checkTable('fix-proven', {
    'a test that runs a changed statement': {
      ...withCode(statement),
      runs: { lines: marked(0) },
      status: 'pass',
      detail: /passes now\.$/,
    },
    'a test that runs none': {
      ...withCode(statement),
      runs: { lines: marked() },
      ...refused,
      detail: /runs none of the changed code \(`src\/cart.js:3`\)/,
    },
    'a test that fails only after another, which runs the change': {
      ...withCode(statement),
      runs: {
        lines: ({ only }) => (only.names ? marked() : marked(0)),
        'old-source-again': ({ only }) => (only.names ? report([DISCOUNT]) : FAILING),
      },
      status: 'pass',
    },
    'marks that break the test': {
      ...withCode(statement),
      runs: { lines: NOT_LOADED },
      status: 'pass',
      detail: /was not measured: `discounts` did not pass in a marked copy/,
    },
    'a change that only the compiler reads': {
      ...withCode(file(SOURCE_FILE, { statements: [{ line: 3 }] })),
      status: 'pass',
      detail: /was not measured/,
    },
    'a language that takes no marks': {
      ...withCode(file(SOURCE_FILE, { form: 'unread' })),
      status: 'pass',
      detail: /was not measured in `src\/cart.js`/,
    },
    'a comment': { ...withCode(file(SOURCE_FILE)), ...refused, detail: /no code changed/ },
    'an installed package': { ...withCode(file(SOURCE_FILE, { form: 'installed' })), ...refused },
    'a document': {
      ...withCode(file('README.md', { form: 'data' })),
      changes: [edited('README.md', { nature: 'document' }), added(NEW_FILE)],
      ...refused,
    },
    'data alone': { ...withCode(data), status: 'pass' },
    'data that the test needs, beside code that it does not run': {
      ...withCode(statement, data),
      runs: { lines: marked(), 'old-data': FAILING },
      status: 'pass',
    },
    'data that the test does not need, beside a comment': {
      ...withCode(file(SOURCE_FILE), data),
      runs: { 'old-data': report([DISCOUNT]) },
      ...refused,
    },
  });
});

describe('the proof of a feature', () => {
  const withFunction = (more = {}) => {
    const discount = { name: 'discount', ...STATEMENT, isNew: true, emptying: 'possible', ...more };
    return withCode(file(SOURCE_FILE, { statements: [STATEMENT], functions: [discount] }));
  };
  const row = (runs, status, detail) => ({
    ...withFunction(),
    changes: HONEST_CHANGES,
    options: { kind: 'feature' },
    runs: { 'old-source': NOT_LOADED, ...runs },
    status,
    detail,
    findings: status === 'fail' ? ['no-proof'] : [],
  });

  checkTable('fix-proven', {
    'a test that notices the emptied function': row({ emptied: FAILING }, 'pass', /fails again/),
    'a test that does not': row({ emptied: report([DISCOUNT]) }, 'fail', /no new test fails when/),
    'an old test that notices in its place': row(
      { emptied: report([failed('sums'), DISCOUNT]) },
      'fail',
      /no new test fails when/,
    ),
    'a test that passes on the old source': row(
      { 'old-source': report([DISCOUNT]) },
      'fail',
      /No new test fails on the old source/,
    ),
    'no new test': row({ suite: report([SUM]) }, 'fail', /No new test/),
    'an emptied source that does not load, and a test that runs the function': row(
      { emptied: NOT_LOADED, lines: marked(0) },
      'pass',
      /was not measured/,
    ),
    'a function without a default that no test runs': {
      ...row({ lines: marked() }, 'fail', /no new test runs `discount`/),
      ...withFunction({ emptying: 'no-default' }),
    },
    'no new function, and a test that runs a changed line': {
      ...row({ lines: marked(0) }, 'pass', /passes now/),
      ...withFunction({ isNew: false }),
    },
    'no new function, and a test that runs none': {
      ...row({ lines: marked(), 'old-source-again': NOT_LOADED }, 'fail', /runs none/),
      ...withFunction({ isNew: false }),
    },
  });
});
