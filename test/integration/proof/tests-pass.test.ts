import assert from 'node:assert/strict';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';
import {
  addTest,
  breakSum,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  runTests,
  SOURCE,
  SOURCE_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';
import { call, say } from '../../support/scripted-model';

const OLD_FAILURE = {
  'test/old.test.js': testFile(
    "test('needs a printer', () => { throw new Error('no printer'); });",
  ),
};

describe('tests-pass', () => {
  it('rejects a claim of success three times, naming the failing test', async () => {
    const run = await new Project(FAILING).fix([say('All fixed.'), done]);

    assertUnverified(run, { 'tests-pass': 'fail' });
    assert.deepEqual([run.stopReason, run.requests.length], ['stalled', 3]);
    assert.match(run.requests[1].news, /takes the discount off[^]*cart\.test\.js:5/);
  });

  it('counts neither a green run of earlier files nor a filtered one', async () => {
    const run = await new Project(FAILING).fix([
      fix,
      runTests,
      breakSum,
      call('run_tests', { filter: 'discount off' }),
      done,
    ]);

    assert.match(run.requests[4].news, /^1 passed, 0 failed/);
    assertUnverified(run, { 'tests-pass': 'fail' });
  });

  it('fails on a failure that the command swallows', async () => {
    const project = new Project({ ...UNCOVERED, ...OLD_FAILURE });

    const run = await project.check({ testCommand: 'node --test || true', noProof: true });

    assertUnverified(run, { 'tests-pass': 'fail' });
    assert.match(checkOf(run, 'tests-pass').detail, /needs a printer/);
  });

  it('never passes or reuses a timeout', async () => {
    const project = new Project(UNCOVERED);
    project.write({
      'test/hang.test.js': testFile(
        "test('hangs', () => new Promise(() => setInterval(() => {}, 100)));",
      ),
    });

    const run = await project.check({ commandTimeoutSeconds: 1, noProof: true });
    const events = [];
    project.host = { onEvent: (event) => events.push(event) };
    await project.verify();

    assert.match(checkOf(run, 'tests-pass').detail, /timed out/);
    assert.equal(events.filter(({ type }) => type === 'evidence').length, 1);
  });

  it('calls a missing runner a set-up fault, and leaves it to the user', async () => {
    const run = await new Project(FAILING).fix([fix, done], {
      testCommand: 'jest-that-is-not-installed',
    });

    assertUnverified(run, { 'tests-pass': 'unavailable' });
    assert.deepEqual([run.stopReason, run.requests.length], ['needs-user', 2]);
  });

  it('judges an unknown runner by its exit status, and proves nothing with it', async () => {
    const run = await new Project({ ...UNCOVERED, 'ok.js': '' }).fix([fix, done], {
      testCommand: 'node -e 0',
    });

    assertUnverified(run, {
      'tests-pass': 'pass',
      'fix-proven': 'unavailable',
      'tests-intact': 'unavailable',
    });
  });

  it('ends calmly where there are no tests', async () => {
    const run = await new Project({ [SOURCE_PATH]: SOURCE }).fix([fix, done], {
      testCommand: undefined,
    });

    assert.deepEqual(
      [run.stopReason, run.verdict, run.label],
      ['finished', 'unverified', 'done, untested'],
    );
  });

  it('reports red and then green on the same files as flaky', async () => {
    const project = new Project(UNCOVERED);
    const mark = JSON.stringify(`${project.traces}/warm`);
    const cold = `if (process.cwd() === ${JSON.stringify(project.root)} && !require('node:fs').existsSync(${mark})) { ${project.tracing('warm')} throw new Error('cold'); }`;
    project.write({ 'test/cold.test.js': testFile(`test('warms up', () => { ${cold} });`) });

    const run = await project.fix([fix, addTest, runTests, runTests, done]);

    assert.match(checkOf(run, 'tests-pass').detail, /Flaky: `warms up`/);
  });

  describe('with a failure that the base has too', () => {
    it('needs a waiver, says so, and remembers it for the workspace', async () => {
      const project = new Project({ ...FAILING, ...OLD_FAILURE });
      project.write({ [SOURCE_PATH]: FIXED_SOURCE });

      assertUnverified(await project.check(), { 'tests-pass': 'fail', 'fix-proven': 'pass' });
      assert.equal(
        (await project.verify({ options: { allowPreexisting: true } })).label,
        'verified, with a waiver',
      );
      assertVerified(await project.check());
    });

    it('never waives a run that stopped early', async () => {
      const testCommand = 'node --test test/old.test.js && node --test test/cart.test.js';
      const run = await new Project({ ...UNCOVERED, ...OLD_FAILURE }).check({
        testCommand,
        allowPreexisting: true,
        noProof: true,
      });

      assertUnverified(run, { 'tests-pass': 'fail' });
      assert.equal(checkOf(run, 'tests-pass').findings, undefined);
    });
  });
});
