// What the user names, allows or waives for a workspace, and how they take it back.
import assert from 'node:assert/strict';
import { Interruption } from '../../../src/core/domain/errors';
import {
  changeTestCommand,
  forgetDecision,
  listDecisions,
  listRuns,
} from '../../../src/core/session';
import { assertUnverified, NEVER, Project, scriptedUser } from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  read,
  SOURCE_PATH,
  testFile,
} from '../../support/sample-project';
import { raw } from '../../support/scripted-model';

const decisionsOf = (project) => listDecisions(project.fullHost, project.root);
const textsOf = async (project) => (await decisionsOf(project)).map(({ text }) => text);

function projectAnswering(files, ...answers) {
  const project = new Project(files);
  const user = scriptedUser(...answers);
  project.options = {};
  project.host = { user };
  return { project, user };
}

describe('a test command that the user types', () => {
  const FILES = { 'notes.md': 'Mine.\n', 'good.js': '', 'bad.js': 'process.exit(3);\n' };
  const commandOfNextRun = async (project) =>
    (await project.check({}, { onlyIfChanged: true })).session.state.options.testCommand;

  it('is remembered only once it runs, and its trial leaves the workspace alone', async () => {
    const harmful = `node -e "require('fs').rmSync('notes.md'); process.exit(1)"`;
    const answers = ['nodd good.js', harmful, 'node good.js'].map((text) => ({ text }));
    const { project, user } = projectAnswering(FILES, ...answers);

    assert.equal(await commandOfNextRun(project), 'node good.js');

    assert.match(user.prompts[1].detail, /nodd is not installed/);
    assert.match(user.prompts[2].detail, /failed, and named no test/);
    assert.equal(project.read('notes.md'), FILES['notes.md']);
    assert.deepEqual(await textsOf(project), ['node good.js']);
  });

  it('can be used though its trial fails, and is asked for again once it is removed', async () => {
    const { project } = projectAnswering(FILES, { text: 'node bad.js' }, 'anyway', 'none');
    assert.equal(await commandOfNextRun(project), 'node bad.js');

    await forgetDecision(project.fullHost, project.root, (await decisionsOf(project))[0]);

    assert.equal(await commandOfNextRun(project), null);
  });

  it('replaces the command that is found, until another is found', async () => {
    const files = { ...FILES, Makefile: 'test:\n\tnode bad.js\n' };
    const { project, user } = projectAnswering(files, { text: 'node good.js' });
    const request = { root: project.root, options: { sandbox: 'off' as const }, signal: NEVER };

    await changeTestCommand(project.fullHost, request);

    assert.equal(user.prompts[0].textDraft, 'make test');
    assert.equal(await commandOfNextRun(project), 'node good.js');
    project.write({ 'package.json': FAILING['package.json'] });
    assert.equal(await commandOfNextRun(project), 'npm test');
  });
});

describe('a waiver that is taken back', () => {
  it('is gone from its run, from an earlier one, and from a follow-up', async () => {
    const old = testFile("test('was always wrong', () => assert.equal(total([1]), 2));");
    const project = new Project({ ...FAILING, 'test/old.test.js': old });
    const earlier = await project.fix([fix, done], { allowPreexisting: true });
    const { session, outcome } = await project.check();
    const [failure] = await decisionsOf(project);
    assert.equal(outcome, 'verified-with-waiver');
    assert.match(failure.text, /was always wrong/);

    await session.withdrawWaiver(failure.id);

    assertUnverified(session.result(), { 'tests-pass': 'fail' });
    assert.equal(session.state.verified, undefined);
    assert.deepEqual(await decisionsOf(project), []);
    const again = { signal: NEVER, options: { allowPreexisting: false } };
    assertUnverified(await earlier.session.verify(again), { 'tests-pass': 'fail' });
  });
});

describe('a run that another process works on', () => {
  it('is seen as live, and then as interrupted by its host', async () => {
    const project = new Project(FAILING);
    const closing = new AbortController();
    const seen = [];
    let onlooker;
    const lookOn = async () => {
      onlooker = await project.open();
      await onlooker.refresh();
      const [listing] = await listRuns(project.fullHost, project.root);
      seen.push(onlooker.isLiveElsewhere, listing.isLive);
      closing.abort(new Interruption('Its window was closed.'));
      return raw(() => {});
    };

    const script = [read(SOURCE_PATH), lookOn, blocked];
    await project.fix(script, { testCommand: null }, { signal: closing.signal });
    await onlooker.refresh();

    assert.deepEqual([...seen, onlooker.isLiveElsewhere], [true, true, false]);
    assert.deepEqual(onlooker.state.stop, {
      reason: 'cancelled',
      detail: 'Its window was closed.',
      interrupted: true,
    });
  });
});
