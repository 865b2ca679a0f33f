import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BusyError } from '../../../src/core/domain/errors';
import { git } from '../../support/folders';
import { Project } from '../../support/project';
import { onPosix } from '../workspace/support';
import { blocked, shell, UNCOVERED } from '../../support/sample-project';

const BY_COMMAND = { testCommand: null, approve: 'all' } as const;

describe("the user's files", () => {
  onPosix('come back in their private folder, and leave no moved folder behind', async () => {
    const project = new Project({ 'lib/deep/a.js': 'a' }, { git: false });
    chmodSync(join(project.root, 'lib'), 0o700);
    await project.fix([shell('mv lib moved'), blocked], BY_COMMAND);
    const bitsOf = (name) => statSync(join(project.root, name)).mode & 0o777;
    const session = await project.open();

    await session.undo();
    assert.deepEqual([bitsOf('lib'), existsSync(join(project.root, 'moved'))], [0o700, false]);

    await session.redo();
    assert.deepEqual([bitsOf('moved'), existsSync(join(project.root, 'lib'))], [0o700, false]);
  });

  onPosix('are undone and redone, all but those that a folder is in the way of', async () => {
    const project = new Project({ a: 'a', b: 'b' }, { git: false });
    const command = 'mv a was-a && rm b && mkdir a b && echo made > c && echo made > d';
    await project.fix([shell(command), blocked], BY_COMMAND);
    project.write({ 'a/mine': 'mine' });
    const session = await project.open();

    const undone = await session.undo();
    assert.deepEqual(undone.restored, ['b', 'c', 'd']);
    assert.deepEqual(undone.left, [
      { path: 'a', reason: 'blocked' },
      { path: 'was-a', reason: 'moved' },
    ]);

    project.write({ 'c/mine': 'mine' });
    const redone = await session.redo();
    assert.deepEqual([redone.restored, redone.conflicts], [['b', 'd'], ['c']]);

    rmSync(join(project.root, 'c'), { recursive: true });
    assert.deepEqual((await session.redo()).restored, ['c']);
  });

  it('do not include a store that lies among them', async () => {
    const project = new Project({ a: 'a' });
    project.home = join(project.root, 'store');
    const script = "fs.writeFileSync('a', 'new')";
    await project.fix([shell(`node -e "${script}"`), blocked], BY_COMMAND);

    const { restored, left } = await (await project.open()).undo();

    assert.deepEqual([restored, left], [['a'], []]);
  });

  it('come back though the tests of a later verify deleted or overwrote them', async () => {
    const tidy = "fs.rmSync('notes.md'); fs.writeFileSync('old.log', '')";
    const project = new Project({ 'notes.md': 'mine', 'old.log': 'days' }, { git: false });
    await project.fix([blocked], { testCommand: `node -e "${tidy}"` });
    const session = await project.open();
    await session.verify({ signal: new AbortController().signal });
    assert.equal(project.read('notes.md'), null);

    await session.undo();

    assert.deepEqual([project.read('notes.md'), project.read('old.log')], ['mine', 'days']);
  });

  it('come back after a restart, though a command renamed or deleted ignored ones', async () => {
    const project = new Project({ ...UNCOVERED, '.gitignore': '.env\n*.key\n' });
    project.write({ '.env': 'only copy', 'a.key': 'secret' });
    const script = "fs.renameSync('.env', '.env.bak'); fs.rmSync('a.key')";
    await project.fix([shell(`node -e "${script}"`), blocked], {
      testCommand: null,
      approve: 'all',
    });

    await (await project.open()).undo();

    assert.deepEqual(
      [project.read('.env'), project.read('a.key'), git(project.root, 'status', '--short')],
      ['only copy', 'secret', ''],
    );
  });

  it('are changed by no run in a subfolder of a live run', async () => {
    const outer = new Project(UNCOVERED, { git: false });
    const inner = new Project({}, { git: false });
    inner.root = join(outer.root, 'src');
    inner.home = outer.home;
    const live = await outer.start({ testCommand: null });

    await assert.rejects(inner.start(), BusyError);

    await outer.play(live, [blocked]);
    await assert.doesNotReject(inner.fix([blocked], { testCommand: null }));
  });
});
