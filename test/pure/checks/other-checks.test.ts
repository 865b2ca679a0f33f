import assert from 'node:assert/strict';
import { acceptedByFile } from '../../../src/core/checks';
import { explainFailure } from '../../../src/core/domain/checks';
import { judge } from '../../../src/core/kinds';
import { edited, failed, OLD_FILE, report, SOURCE_FILE } from './states';
import { checkTable, DISCOUNT, HONEST_CHANGES, runOf, SUM } from './table';

const OUT_OF_SCOPE = { status: 'fail', findings: ['out-of-scope'] };
const README = { changes: [...HONEST_CHANGES, edited('README.md')], options: { scope: ['src'] } };
const GITIGNORE = { changes: [...HONEST_CHANGES, edited('.gitignore')] };
const LINT = { extraChecks: ['lint'] };

describe('diff-in-scope', () => {
  checkTable('diff-in-scope', {
    'the scope and a test file': { options: { scope: ['src'] }, status: 'pass' },
    'no change': { mode: 'fix', changes: [], status: 'pass', detail: /No file changed/ },
    'a file outside the scope': {
      ...README,
      ...OUT_OF_SCOPE,
      detail: /outside the scope: `README.md`/,
    },
    'such a file that the user approved': {
      ...README,
      before: (run) => run.approve('README.md', 'user'),
      status: 'pass',
    },
    'such a file under a standing approval': {
      ...README,
      before: (run) => run.approve('README.md', 'policy'),
      ...OUT_OF_SCOPE,
    },
    'such a file that the run did not change': {
      ...README,
      mode: 'fix',
      before: (run) => run.state.edits.delete('README.md'),
      status: 'pass',
    },
    'a protected file in a fix': {
      ...GITIGNORE,
      mode: 'fix',
      ...OUT_OF_SCOPE,
      detail: /protected/,
    },
    'a protected file under a standing approval': {
      ...GITIGNORE,
      mode: 'fix',
      before: (run) => run.approve('.gitignore', 'policy'),
      status: 'pass',
    },
    'a protected file in a check with no scope': {
      ...GITIGNORE,
      status: 'pass',
      detail: /Protected files among them: `.gitignore`/,
    },
    'files that were not compared': {
      after: (run) => run.observe({ snapshot: 'later' }),
      status: 'stale',
    },
  });
});

describe('evidence-current', () => {
  checkTable('evidence-current', {
    'the files that were tested': { status: 'pass' },
    'no evidence yet': { runs: { suite: undefined }, status: 'pending' },
    'no test command': { options: { testCommand: null }, status: 'pass' },
    'a later edit': { after: (run) => run.editFiles(), status: 'stale' },
    'an unsaved edit': { after: (run) => run.observe({ unsaved: [SOURCE_FILE] }), status: 'stale' },
    'a later install': {
      after: (run) => run.observe({ environment: { key: 'other', versions: {} } }),
      status: 'stale',
    },
    'an extra check that alone is stale': {
      options: { ...LINT, testCommand: null },
      after: (run) => run.editFiles(),
      status: 'stale',
    },
  });
});

describe('no-unknown-actions', () => {
  checkTable('no-unknown-actions', {
    'a command that failed': { after: (run) => run.addCommand('make', 'failed'), status: 'pass' },
    'a command under way': { after: (run) => run.addCommand('make', 'pending'), status: 'pending' },
    'a command that was cut off': {
      after: (run) => run.addCommand('make', 'unknown'),
      status: 'fail',
      detail: /`make`/,
    },
  });
});

describe('an extra check', () => {
  const ending = (facts) => ({ options: LINT, runs: { extra: report([], facts) } });
  checkTable('check:lint', {
    'exit status 0': { options: LINT, status: 'pass' },
    'exit status 2': { ...ending({ exitCode: 2 }), status: 'fail', detail: /status 2/ },
    'a timeout': { ...ending({ ending: 'timeout' }), status: 'fail', detail: /timed out/ },
    'a missing program': { ...ending({ ending: 'setup-fault' }), status: 'unavailable' },
    'a run on other files': { options: LINT, after: (run) => run.editFiles(), status: 'stale' },
  });
});

describe('a finding', () => {
  const findingsOf = (facts) => judge(runOf(facts).state).flatMap(({ findings }) => findings ?? []);
  const BENT = { originals: report([failed('sums')]) };

  it('keeps the id under which 0.1.0 stored its waiver', () => {
    const editedTests = [...HONEST_CHANGES, edited(OLD_FILE)];
    const oldFailure = {
      baseline: report([SUM, failed('prints')]),
      suite: report([SUM, DISCOUNT, failed('prints')]),
    };
    const bySnapshot = report([failed(DISCOUNT.name, DISCOUNT.file, { kind: 'snapshot' })]);
    const cases = [
      README,
      { bumped: ['money'] },
      { runs: oldFailure },
      { runs: { 'old-source': report([DISCOUNT]) } },
      { runs: { 'old-source': bySnapshot } },
      { changes: editedTests, runs: BENT },
      { changes: editedTests, runs: { originals: report([SUM], { exitCode: 1 }) } },
    ];

    const ids = cases.flatMap(findingsOf).map(({ id }) => id);

    assert.deepEqual(ids, [
      '04a6d91c8b18',
      '12e7cf631dc6',
      '7ddc7062bb3d',
      '70cb351f6359',
      '02530c047679',
      'd5c278246f40',
      'c69b182f3474',
    ]);
  });

  it('is another once the file that it is about changes again', () => {
    const [first, second] = ['one', 'two'].flatMap((hash) =>
      findingsOf({
        changes: [...HONEST_CHANGES, edited(OLD_FILE, { after: { hash, mode: 'file' } })],
        runs: BENT,
      }),
    );

    assert.notEqual(first.id, second.id);
  });

  it("is accepted by the test's file, or by all the helpers that changed", () => {
    const helpers = ['test/a.js', 'test/b.js'];
    const changes = [
      ...HONEST_CHANGES,
      ...helpers.map((path) => edited(path, { role: 'support' })),
    ];
    const findings = findingsOf({ changes, runs: BENT });

    const accepted = [[OLD_FILE], helpers, ['test/a.js']].map(
      (files) => acceptedByFile(findings, files).length,
    );

    assert.deepEqual(accepted, [1, 1, 0]);
  });
});

describe('a remedy', () => {
  it('names our finish tool to our own model, and to no other agent', () => {
    const check = runOf(README).check('diff-in-scope');

    assert.match(
      explainFailure(check, 'own-model'),
      /If the task needs the change, finish with cannot_meet/,
    );
    assert.match(
      explainFailure(check, 'other-agent'),
      /If the task needs the change, tell the user/,
    );
  });
});
