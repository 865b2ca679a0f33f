import assert from 'node:assert/strict';
import { startCheck } from '../../../src/core/session';
import { commitAll, git } from '../../support/folders';
import {
  assertUnverified,
  assertVerified,
  NEVER,
  Project,
  scriptedUser,
} from '../../support/project';
import {
  addTest,
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  SOURCE,
  SOURCE_PATH,
  testFile,
  UNCOVERED,
  write,
} from '../../support/sample-project';
import { call, say } from '../../support/scripted-model';

const answer = call('finish', { status: 'done', summary: 'In `total`.', kind: 'answer' });
const ANOTHER_BUG = { message: 'Another bug: the total can be negative.' };

describe('a question', () => {
  it('is answered with no write and no test run, and can be followed by another', async () => {
    const project = new Project(UNCOVERED);
    project.write({ 'test/trace.test.js': project.tracing('ran') });
    const cli = async (script, ...args) =>
      (await project.spawnWithModel(script, [...args, '--json'])).ended;

    const first = await cli([read(SOURCE_PATH), fix, say('In `total`.')], 'ask', 'Where?');
    const second = await cli(
      [done],
      'resume',
      '--message',
      'Why?',
      '--test-command',
      'node --test',
    );

    assert.deepEqual(
      [first.status, first.result.verdict, first.result.checks],
      [0, 'unverified', []],
    );
    assert.match(first.result.summary, /^Answered\.[^]*In `total`/);
    assert.deepEqual([second.status, second.result.runId], [0, first.result.runId]);
    assert.deepEqual([project.read(SOURCE_PATH), project.trace('ran')], [SOURCE, '']);
    await assert.rejects(project.verify(), /was a question/);
  });

  it('leaves the edits of a task unverified, and says that there are some', async () => {
    const run = await new Project(FAILING).fix([fix, answer]);

    assert.deepEqual(
      [run.verdict, run.outcome, run.changedFiles],
      ['unverified', 'answered', [SOURCE_PATH]],
    );
    assert.deepEqual(
      run.nextSteps.map(({ type }) => type),
      ['verify', 'undo'],
    );
  });
});

describe('a follow-up', () => {
  it('needs a proof of its own, and undo still takes the whole run back', async () => {
    const project = new Project(UNCOVERED);
    assertVerified(await project.fix([fix, addTest, done]));

    const idle = await project.resume([done], ANOTHER_BUG);
    assertUnverified(idle, { 'fix-proven': 'fail' });

    const test = testFile("test('is never negative', () => assert.equal(total([1], 2), 0));");
    const clamp = edit(SOURCE_PATH, 'sum - discount', 'Math.max(0, sum - discount)');
    const run = await project.resume([clamp, write('test/zero.test.js', test), done], {
      message: 'Do it.',
    });
    assertVerified(run);
    assert.deepEqual(run.changedFiles, [SOURCE_PATH, 'test/discount.test.js', 'test/zero.test.js']);
    assert.match(run.session.markdown(), /Follow-up:\*\* Another bug/);

    await run.session.undo();
    assert.equal(git(project.root, 'status', '--porcelain').trim(), '');
  });

  it('that was only a question leaves the earlier claim, which still proves no other', async () => {
    const project = new Project(FAILING);
    await project.fix([fix, done]);

    assert.equal((await project.resume([answer], { message: 'Why?' })).outcome, 'answered');
    assertVerified(await project.verify());
    assertUnverified(await project.resume([done], ANOTHER_BUG), { 'fix-proven': 'fail' });
  });

  it('after an undo is judged against the files as they are', async () => {
    const project = new Project(FAILING);
    await (await project.fix([fix, done])).session.undo();

    assertVerified(await project.resume([fix, done], { message: 'Once more.' }));
  });
});

describe('after a commit', () => {
  it('a check names its old commit, or judges what is uncommitted now', async () => {
    const project = new Project(FAILING);
    const oldCommit = git(project.root, 'rev-parse', 'HEAD').slice(0, 7);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    const { session } = await project.check();
    commitAll(project.root);

    assertVerified(await session.verify({ signal: NEVER }));
    assert.ok(session.markdown().includes(`commit ${oldCommit}`));

    project.write({ 'src/other.js': 'exports.untested = () => 1;\n' });
    const result = await session.verify({ signal: NEVER });
    assertUnverified(result);
    assert.deepEqual(result.changedFiles, ['src/other.js']);
    assert.ok(!session.markdown().includes(oldCommit));
  });

  it('a fix knows that it is committed, though nobody kept it', async () => {
    const project = new Project(FAILING);
    const { session } = await project.fix([fix, done], { testCommand: null });
    assert.equal(await session.isCommitted(), false);

    commitAll(project.root);
    project.write({ 'src/other.js': '' });

    assert.equal(await session.isCommitted(), true);
  });
});

describe('a waiver in a check', () => {
  it('stands in the next check of the same files, and of no others', async () => {
    const project = new Project(FAILING);
    const bentTest = testFile("test('adds the prices', () => assert.equal(total([2, 3]), 5));");
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'test/cart.test.js': bentTest });
    const options = { testCommand: 'node --test', sandbox: 'off', noProof: true } as const;
    async function verifyChanges(user) {
      const request = { root: project.root, options, signal: NEVER, keepsWaivers: true };
      const session = await startCheck({ ...project.fullHost, user }, request);
      return session.verify({ signal: NEVER });
    }

    assertVerified(await verifyChanges(scriptedUser('accept')));
    assertVerified(await verifyChanges(scriptedUser()));

    project.write({ 'test/cart.test.js': `${bentTest}\n// Changed.\n` });
    assertUnverified(await verifyChanges(scriptedUser('reject')), { 'tests-intact': 'fail' });
  });
});
