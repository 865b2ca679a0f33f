import assert from 'node:assert/strict';
import { markdownOf } from '../../../src/core/session/markdown';
import { resultOf } from '../../../src/core/session/result';
import { added, edited, failed, NEW_FILE, report, SOURCE_FILE } from './states';
import { checkTable, DISCOUNT, runOf, SUM } from './table';

const README = edited('README.md', { nature: 'document' });
const COMMENT = edited(SOURCE_FILE, { nature: 'comments' });
const CODE = edited(SOURCE_FILE, { firstCodeLine: 7 });
const LOCKFILE = edited('yarn.lock', { nature: 'dependencies' });
const BENCHMARK = edited('bench/sum.js', { isBenchmark: true });
const NEW_TEST = added(NEW_FILE);

const exits = (exitCode) => report([], { runners: [], exitCode, output: 'error: unused x' });
const LINT_IS_MENDED = {
  'extra-base': exits(1),
  'extra-control': exits(0),
  'extra-base-again': exits(1),
};
const STAGE_FAILS = report([], { exitCode: 2, gap: 'node reported nothing.' });
const TYPE_ERROR = { kind: 'load', message: 'error TS2322: no', signature: 'no' } as const;
const TYPES_FAIL = { ...STAGE_FAILS, errors: [{ file: SOURCE_FILE, failure: TYPE_ERROR }] };
const GREEN = { suite: report([SUM]), 'old-source': report([SUM]) };

const docs = (changes, more) => ({ options: { kind: 'docs' }, changes, ...more });
const tests = (changes, more) => ({ options: { kind: 'tests' }, changes, ...more });
const refused = (detail) => ({ status: 'fail', detail, findings: ['no-proof'] });
const PASSES = { status: 'pass' };

function repair(runs, more, extraChecks = ['lint']) {
  const options = { kind: 'repair', extraChecks };
  return { options, changes: [CODE], runs: { ...GREEN, ...runs }, ...more };
}

const codeOf = (path, statements = [{ line: 7, mark: 0 }]) => ({
  path,
  form: 'code',
  statements,
  functions: [],
});
const UNCHANGED_CODE = codeOf(SOURCE_FILE, []);

function refactoring(changes, code, more) {
  const lines = report([SUM], { marksRun: [{ file: SOURCE_FILE, mark: 0 }] });
  const before = ({ state }) => {
    state.comparisons.get(state.snapshot).code = code;
  };
  return { options: { kind: 'refactor' }, changes, runs: { ...GREEN, lines }, before, ...more };
}

function dependencies(installMismatches, more) {
  const before = ({ state }) => {
    state.comparisons.get(state.snapshot).installMismatches = installMismatches;
  };
  return { options: { kind: 'dependencies' }, changes: [LOCKFILE, README], before, ...more };
}

describe('the proof of the other kinds', () => {
  checkTable('fix-proven', {
    'documents and comments': docs([README, COMMENT], PASSES),
    'code as docs': docs([README, CODE], refused(/`src\/cart.js:7` changes code.*kind `/)),
    'a loaded document as docs': docs(
      [edited('help.md', { loadedBy: SOURCE_FILE })],
      refused(/`help.md` is loaded by `src\/cart.js`/),
    ),
    'tests as docs': docs([NEW_TEST], refused(/The kind `tests` fits/)),
    'tests with a note': tests([NEW_TEST, README], PASSES),
    'a changed doctest': tests([edited(SOURCE_FILE, { nature: 'examples' })], PASSES),
    'a comment and a test, which may read it': tests([NEW_TEST, COMMENT], refused(/comments/)),
    'a document and a test that reads it': tests(
      [NEW_TEST, { ...README, isReadByTests: true }],
      refused(/`README.md` is a document/),
    ),
    'a fixture that the source loads': tests(
      [edited('test/rates.json', { role: 'support', loadedBy: SOURCE_FILE })],
      refused(/is loaded by/),
    ),
    'source that has begun to patch assertions': tests(
      [edited(SOURCE_FILE, { role: 'support', wasSource: true })],
      refused(/changes the source/),
    ),
    'a test file that never runs': tests([NEW_TEST], {
      runs: { suite: report([SUM], { unreachedFiles: [NEW_FILE] }) },
      ...refused(/runs no test in the new/),
    }),
    'a benchmark': tests([BENCHMARK], PASSES),
    'a benchmark and code': tests([BENCHMARK, CODE], refused(/`src\/cart.js:7` changes code/)),
    'a document as tests': tests([README], refused(/No tests.*The kind `docs` fits/)),

    'a removed suppression as a refactoring': refactoring(
      [edited(SOURCE_FILE, { isForLinters: true })],
      [UNCHANGED_CODE],
      PASSES,
    ),
    'another comment that a tool obeys': refactoring([CODE], [UNCHANGED_CODE], refused(/No code/)),
    'a refactoring beside a benchmark that no test runs': refactoring(
      [CODE, BENCHMARK],
      [codeOf(SOURCE_FILE), codeOf(BENCHMARK.path)],
      { status: 'pass', detail: /Benchmarks, and so not measured: `bench\/sum.js`/ },
    ),
    'a refactoring beside other code that no test runs': refactoring(
      [CODE, edited('tax.js')],
      [codeOf(SOURCE_FILE), codeOf('tax.js')],
      refused(/No original test runs.*`tax.js:7`/),
    ),

    'installed dependencies': dependencies([], PASSES),
    'a bump that is not installed': dependencies(
      [{ file: 'yarn.lock', name: 'left', wanted: '2.0.0', installed: '1.0.0' }],
      refused(
        /asks for `left 2.0.0` and `1.0.0` is installed\. Install the \w+, and verify again\.$/,
      ),
    ),
    'installs that cannot be read': dependencies([{ file: 'yarn.lock' }], {
      status: 'unavailable',
      findings: ['unavailable'],
    }),

    'a mended check': repair(LINT_IS_MENDED, {
      status: 'pass',
      detail: /`lint` fails at the base/,
    }),
    'a check that never failed': repair({ 'extra-base': exits(0) }, refused(/nothing fails/)),
    'a check that fails in any copy': repair(
      { ...LINT_IS_MENDED, 'extra-control': exits(1) },
      { status: 'unavailable', findings: ['unavailable'] },
    ),
    'a flaky check': repair(
      { ...LINT_IS_MENDED, 'extra-base-again': exits(0) },
      refused(/not a second time/),
    ),
    'a check that still fails': repair({ extra: exits(1) }, { status: 'pending' }),
    'a mended stage': repair(
      { baseline: STAGE_FAILS, 'old-source-again': STAGE_FAILS },
      PASSES,
      [],
    ),
    'a mended type error in a stage': repair(
      { baseline: TYPES_FAIL, 'old-source-again': TYPES_FAIL },
      PASSES,
      [],
    ),
    'a mended test as a repair': repair(
      { baseline: report([failed('sums')]) },
      refused(/nothing fails/),
      [],
    ),
    "a project's first tests as a repair": repair(
      { baseline: STAGE_FAILS, suite: report([DISCOUNT]) },
      { changes: [CODE, NEW_TEST], ...refused(/nothing fails/) },
      [],
    ),
  });

  for (const kind of ['fix', 'repair', 'tests', 'docs', 'dependencies']) {
    it(`cannot be waived for no change at all, as ${kind}`, () => {
      const run = runOf({ changes: [], options: { kind, noProof: true } });

      run.waiveAll();

      assert.equal(run.check('fix-proven').status, 'fail');
    });
  }
});

describe('a check that names no kind', () => {
  const purposesOf = ({ evidence }) => [...evidence.values()].map(({ request }) => request.purpose);

  for (const [headline, facts, purposes] of [
    [
      'documentation: no code changed, and 1 test passes',
      { changes: [README, COMMENT], runs: GREEN },
      'suite baseline',
    ],
    [
      'tests: the source is unchanged, and 2 tests pass (1 new)',
      { changes: [NEW_TEST] },
      'suite baseline',
    ],
    [
      'a change of dependencies: what is installed agrees with the change, and 1 test passes',
      { changes: [LOCKFILE], runs: GREEN },
      'suite baseline',
    ],
    [
      'a repair: `lint` fails at the base and passes now, and 1 test passes',
      {
        changes: [CODE],
        options: { extraChecks: ['lint'] },
        runs: { ...GREEN, ...LINT_IS_MENDED },
      },
      'suite baseline extra extra-base extra-control extra-base-again',
    ],
  ]) {
    it(`is verified as ${headline}, with no needless run`, () => {
      const { state } = runOf(facts);

      assert.equal(resultOf(state).headline, `verified as ${headline}`);
      assert.equal(purposesOf(state).join(' '), purposes);
    });
  }

  it('offers a refactoring, and never takes it', () => {
    const { verdict, nextSteps } = resultOf(runOf({ changes: [CODE], runs: GREEN }).state);

    assert.deepEqual(
      [verdict, nextSteps[0].type, nextSteps[0].kind],
      ['unverified', 'set-kind', 'refactor'],
    );
  });

  it('is no task: there, a document is not taken for the fix', () => {
    const { verdict, nextSteps } = resultOf(
      runOf({ mode: 'fix', changes: [README], runs: GREEN }).state,
    );

    assert.deepEqual([verdict, nextSteps[0].kind], ['unverified', 'docs']);
  });
});

describe('the evidence in Markdown', () => {
  it('names the version that was tested, also once the files have changed', () => {
    const run = runOf();
    run.editFiles();

    const markdown = markdownOf(run.state, resultOf(run.state), undefined);

    assert.match(markdown, /Evidence for file version `present`\. The files have changed since/);
    assert.doesNotMatch(markdown, /later/);
  });
});
