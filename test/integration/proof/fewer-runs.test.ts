import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { changedProject } from '../../support/changed-project';
import { assertUnverified, assertVerified, checkOf, Project, until } from '../../support/project';
import {
  blocked,
  DISCOUNT_TEST,
  FIXED_SOURCE,
  manifest,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const FIX = { [SOURCE_PATH]: FIXED_SOURCE, [TEST_PATH]: testFile(SUM_TEST, DISCOUNT_TEST) };

function commit({ root }) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@b.c', ...args], { cwd: root });
  git('add', '-A');
  git('commit', '-qm', 'More');
}

/** A project with one more test file, whose test does this. */
function withOtherTest(bodyOf) {
  const project = new Project(UNCOVERED);
  project.write({
    'test/other.test.js': testFile(`test('other', async () => { ${bodyOf(project)} });`),
  });
  commit(project);
  return project;
}

describe('an untouched test file', () => {
  it('runs twice for a first verdict, and once for the next', async () => {
    const project = withOtherTest((own) => own.tracing('runs'));
    project.write(FIX);
    assertVerified(await project.check());
    assert.equal(project.trace('runs'), '..');

    commit(project);
    project.write({
      [SOURCE_PATH]: FIXED_SOURCE.replace('sum - discount', 'Math.max(0, sum - discount)'),
      [TEST_PATH]: testFile(
        SUM_TEST,
        DISCOUNT_TEST,
        "test('stops at 0', () => assert.equal(total([1], 4), 0));",
      ),
    });

    assertVerified(await project.check());
    assert.equal(project.trace('runs'), '...');
  });

  it('runs as an original when it imports a test file that changed', async () => {
    const expecting = (value) => `exports.wanted = ${value};`;
    const other =
      "test('other', () => assert.equal(total([9], 1), require('./rows.test').wanted));";
    const rows = (value) =>
      `if (require.main === module) require('node:test').test('rows', () => {});\n${expecting(value)}`;
    const project = changedProject(
      { ...UNCOVERED, 'test/rows.test.js': rows(9), 'test/other.test.js': testFile(other) },
      { ...FIX, 'test/rows.test.js': rows(8) },
      'node --test',
    );

    assertUnverified(await project.check(), { 'tests-intact': 'fail' });
  });
});

describe('the baseline in the background', () => {
  it('gives way to a filtered run, and then starts over', async () => {
    const project = withOtherTest(
      (own) => `${own.tracing('runs')} await new Promise(() => setInterval(() => {}, 1000));`,
    );
    const once = (trace, step) => async () => {
      await until(() => project.trace('runs') === trace);
      return step;
    };

    const { session } = await project.fix([
      once('.', call('run_tests', { filter: TEST_PATH })),
      once('..', blocked),
    ]);

    const [filtered] = session.state.actions.values();
    assert.match(filtered.result.output, /^1 passed/);
  });
});

describe('a result', () => {
  it('is not reused after the machine failed', async () => {
    const project = withOtherTest(
      (own) => `${own.tracing('runs')} throw new Error('ENOSPC: write');`,
    );
    project.write(FIX);
    await project.check();
    const runs = project.trace('runs');

    await project.check();

    assert.equal(project.trace('runs'), runs + runs);
  });

  it('names a new test file that the command does not reach', async () => {
    const change = { [SOURCE_PATH]: FIXED_SOURCE, 'test/more.test.js': testFile(DISCOUNT_TEST) };

    const result = await changedProject(UNCOVERED, change, `node --test ${TEST_PATH}`).check();

    assert.match(checkOf(result, 'fix-proven').detail, /the new `test\/more.test.js`/);
  });

  it('holds a silenced stage against a change whose new expectation is accepted', async () => {
    const expecting = (value) =>
      testFile(`test('totals', () => assert.equal(total([10], 4), ${value}));`);
    const base = {
      ...UNCOVERED,
      'package.json': manifest('node --test && node smoke.js'),
      'smoke.js': "if (require('./src/cart').total([1], 4) < 0) throw new Error('below zero');",
      [TEST_PATH]: expecting(10),
    };
    const change = { ...FIX, [TEST_PATH]: expecting(6), 'package.json': manifest('node --test') };

    const result = await changedProject(base, change).check({ acceptTestChanges: [TEST_PATH] });

    assertUnverified(result, { 'tests-intact': 'fail' });
    assert.match(checkOf(result, 'tests-intact').detail, /below zero/);
  });
});
