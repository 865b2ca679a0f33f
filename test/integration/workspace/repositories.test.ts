import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../src/core/domain/errors';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';
import {
  changesBy,
  edit,
  filesOf,
  onPosix,
  open,
  pathsOf,
  picture,
  repoWith,
  reversed,
  signal,
  SIZES,
  storedText,
  withEnvironment,
  withoutPadding,
} from './support';

const changedSince = async (workspace, revision) =>
  pathsOf(
    await workspace.diff(await workspace.snapshotOfRevision(revision), await workspace.snapshot()),
  );

/** Destroys these files, and expects to get them back. */
async function assertRestores(root, paths) {
  const [workspace, before] = [await open(root), filesOf(root)];
  const changes = await changesBy(
    workspace,
    Object.fromEntries(paths.map((path) => [path, 'destroyed'])),
  );
  assert.deepEqual(pathsOf(changes), paths);
  await workspace.apply(reversed(changes));
  assert.deepEqual(filesOf(root), before);
  return workspace;
}

async function useEverything(root, path) {
  const workspace = await open(root);
  await changesBy(workspace, { [path]: 'by a command' });
  await edit(workspace, { [path]: 'by a tool' });
  await workspace.isIgnored('new.txt');
  await workspace.isCommitted([path]);
  await workspace.withScratch(
    await workspace.snapshotOfRevision('HEAD'),
    { carry: [], signal },
    async () => {},
  );
  await workspace.dropScratch();
  return workspace;
}

describe('kinds of repository', () => {
  it('a subfolder holds its own files alone, under the rules and attributes of the top', async () => {
    const padding = Object.entries(SIZES.large).map(([path, text]) => [
      `apps/web [1]/${path}`,
      text,
    ]);
    const top = repoWith({
      ...Object.fromEntries(padding),
      '.gitignore': '*.log\n',
      '.gitattributes': 'apps/*/*.txt text\n',
      'other.txt': '',
      'apps/web [1]/a.txt': 'a\r\n',
      'apps/web [1]/b.js': 'b',
    });
    writeFiles(top, {
      'other.txt': 'changed',
      'apps/web [1]/x.log': '',
      'apps/web [1]/new.txt': '',
    });

    const workspace = await assertRestores(join(top, 'apps/web [1]'), ['a.txt', 'b.js']);

    assert.deepEqual(withoutPadding(await workspace.listFiles()), ['a.txt', 'b.js', 'new.txt']);
    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['new.txt']);
  });

  it('a folder that the repository above it ignores is taken as a plain folder', async () => {
    const top = repoWith({ '.gitignore': 'projects\n', 'projects/mine/a.txt': 'a' });
    await assertRestores(join(top, 'projects/mine'), ['a.txt']);
  });

  it('a linked worktree', async () => {
    const root = join(tempFolder(), 'linked');
    git(repoWith({ 'a.txt': 'a' }), 'worktree', 'add', '-q', root);
    const workspace = await assertRestores(root, ['a.txt']);
    assert.deepEqual(await workspace.listFiles(), ['a.txt']);
  });

  it('a worktree of its own inside it, which counts as ignored', async () => {
    const root = repoWith({ 'a.txt': 'a' });
    git(root, 'worktree', 'add', '-q', '.claude/worktrees/fix');
    git(repoWith({ 'b.txt': 'b' }), 'worktree', 'add', '-q', join(root, 'foreign'));
    const workspace = await assertRestores(root, ['a.txt']);
    assert.deepEqual(await workspace.listFiles(), ['a.txt', 'foreign/b.txt']);
    assert.equal(await workspace.isIgnored('.claude/worktrees/fix/a.txt'), true);
  });

  it('submodules and nested repositories', async () => {
    const root = repoWith({ 'a.txt': 'a' });
    git(
      root,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '-q',
      repoWith({ 'lib.txt': 'lib', '.gitignore': '*.o\n' }),
      'sub',
    );
    commitAll(root);
    writeFiles(root, { 'nested/n.txt': 'n', 'sub/x.o': '' });
    git(join(root, 'nested'), 'init', '-q');

    const workspace = await assertRestores(root, ['nested/n.txt', 'sub/lib.txt']);

    assert.equal(await workspace.isIgnored('sub/x.o'), true);
    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['nested/n.txt']);
    writeFiles(root, { 'sub/lib.txt': 'newer' });
    commitAll(join(root, 'sub'));
    assert.equal(
      await storedText(workspace, await workspace.snapshotOfRevision('HEAD'), 'sub/lib.txt'),
      'lib',
    );
  });

  it('a submodule that was never cloned', async () => {
    const root = repoWith({ 'a.txt': 'a' });
    git(root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
    git(root, 'commit', '-qm', 'pin');
    writeFiles(root, { 'sub/stray.txt': '' });
    assert.deepEqual(await changedSince(await open(root), 'HEAD'), ['sub/stray.txt']);
  });

  it('a merge in progress', async () => {
    const root = repoWith({ ...SIZES.large, 'a.txt': 'base\n' });
    git(root, 'branch', 'theirs');
    for (const [side, next] of [
      ['ours', 'theirs'],
      ['theirs', '-'],
    ]) {
      writeFiles(root, { 'a.txt': `${side}\n` });
      commitAll(root);
      git(root, 'checkout', '-q', next);
    }
    assert.throws(() => git(root, 'merge', 'theirs'));

    const workspace = await assertRestores(root, ['a.txt']);

    assert.match(await storedText(workspace, await workspace.snapshot(), 'a.txt'), /<<<<<<</);
    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['a.txt']);
  });

  it('a repository with SHA-256 names', async () => {
    const root = tempFolder({ 'a.txt': 'a', 'b.txt': 'b' });
    git(root, 'init', '-q', '--object-format=sha256');
    commitAll(root);
    const workspace = await assertRestores(root, ['a.txt']);
    writeFiles(root, { 'b.txt': 'changed' });
    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['b.txt']);
    assert.equal(
      await storedText(workspace, await workspace.snapshotOfRevision('HEAD'), 'b.txt'),
      'b',
    );
  });

  it('the variables of a git hook do not lead to another repository', async () => {
    const [root, other] = [repoWith({ 'a.txt': 'a' }), repoWith({ 'other.txt': '' })];
    const files = await withEnvironment(
      { GIT_DIR: join(other, '.git'), GIT_WORK_TREE: other },
      async () => (await open(root)).listFiles(),
    );
    assert.deepEqual(files, ['a.txt']);
  });
});

describe("the user's .git", () => {
  onPosix('is not touched, and none of its hooks, monitors or filters runs in a scan', async () => {
    const traces = tempFolder();
    const root = repoWith({
      ...SIZES.large,
      '.gitattributes': '*.bin filter=lfs\n',
      'a.txt': 'a',
      'b.bin': 'b',
    });
    const script = `#!/bin/sh\ntouch "${traces}/ran"\ncat\n`;
    writeFiles(root, { '.git/hooks/post-index-change': script });
    chmodSync(join(root, '.git/hooks/post-index-change'), 0o755);
    for (const key of ['core.fsmonitor', 'filter.lfs.clean', 'filter.lfs.smudge'])
      git(root, 'config', key, '.git/hooks/post-index-change');
    // An index as old as its files makes git compare their contents, through the filter.
    utimesSync(join(root, '.git/index'), 1e9, 1e9);
    const before = picture(join(root, '.git'), { times: true });

    await useEverything(root, 'b.bin');

    assert.deepEqual(picture(join(root, '.git'), { times: true }), before);
    assert.equal(existsSync(join(traces, 'ran')), false);
  });

  // Git itself renews the times of a shared index and of a sparse index's trees whenever it reads them.
  const layouts = {
    'a sparse checkout': ['sparse-checkout', 'set', '--no-sparse-index', 'in', 'padding'],
    'a sparse index': ['sparse-checkout', 'set', '--sparse-index', 'in', 'padding'],
    'a split index': ['update-index', '--split-index'],
  };
  for (const [name, command] of Object.entries(layouts)) {
    it(`is not changed with ${name}`, async () => {
      const root = repoWith({ ...SIZES.large, 'in/a.txt': 'a', 'out/deep/b.txt': 'b' });
      git(root, ...command);
      writeFiles(root, { 'in/a.txt': 'staged' });
      git(root, 'add', 'in/a.txt');
      const times = name === 'a sparse checkout';
      const before = picture(join(root, '.git'), { times });

      const workspace = await useEverything(root, 'in/a.txt');

      assert.deepEqual(picture(join(root, '.git'), { times }), before);
      assert.deepEqual(await changedSince(workspace, 'HEAD'), ['in/a.txt']);
      assert.equal(
        (await workspace.listFiles()).includes('out/deep/b.txt'),
        existsSync(join(root, 'out')),
      );
    });
  }
});

describe('snapshotOfRevision', () => {
  it('differs from the present by what changed since, untracked files included', async () => {
    const root = repoWith({
      '.gitignore': '*.log\n',
      'same.txt': 's',
      'edited.txt': 'old',
      'gone.txt': 'g',
    });
    const workspace = await open(root);
    const first = await workspace.snapshot();
    writeFiles(root, { 'edited.txt': 'new', 'added.txt': 'a' });
    commitAll(root);
    writeFiles(root, { 'gone.txt': null, 'untracked.txt': 'u', 'x.log': '' });

    assert.equal(await workspace.snapshotOfRevision('HEAD~1'), first);
    workspace.track('x.log');
    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['gone.txt', 'untracked.txt']);
  });

  it('gives the line ends of a checkout, and sees no change where git sees none', async () => {
    const root = repoWith(
      { 'dos.txt': 'a\r\n', 'unix "q".txt': 'a\n', 'edited.txt': 'old\r\n', 'run.sh': '' },
      { 'core.autocrlf': 'true', 'core.filemode': 'false' },
    );
    writeFiles(root, { 'edited.txt': 'new\r\n' });
    chmodSync(join(root, 'run.sh'), 0o755);
    const workspace = await open(root);

    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['edited.txt']);
    assert.equal(
      await storedText(workspace, await workspace.snapshotOfRevision('HEAD'), 'edited.txt'),
      'old\r\n',
    );
  });

  it('shows a change that assume-unchanged hides from git', async () => {
    const root = repoWith({ 'a.test.js': 'strict' });
    git(root, 'update-index', '--assume-unchanged', 'a.test.js');
    writeFiles(root, { 'a.test.js': 'weakened' });
    assert.deepEqual(await changedSince(await open(root), 'HEAD'), ['a.test.js']);
  });

  it('gives the files that LFS pointers stand for', async () => {
    const oid = (text) => createHash('sha256').update(text).digest('hex');
    const pointer = (text) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${oid(text)}\nsize ${text.length}\n`;
    const root = repoWith({
      '.gitattributes': '*.bin filter=lfs\n',
      'same.bin': pointer('same'),
      'edited.bin': pointer('old'),
    });
    writeFiles(root, {
      'same.bin': 'same',
      'edited.bin': 'new',
      [`.git/lfs/objects/${oid('old').replace(/(..)(..).*/, '$1/$2/$&')}`]: 'old',
    });
    const workspace = await open(root);

    assert.deepEqual(await changedSince(workspace, 'HEAD'), ['edited.bin']);
    assert.equal(
      await storedText(workspace, await workspace.snapshotOfRevision('HEAD'), 'edited.bin'),
      'old',
    );
  });

  it('names a revision that does not exist, and takes no option for one', async () => {
    const root = repoWith({ 'a.txt': 'a' });
    const workspace = await open(root);
    for (const revision of ['nope', '--all', 'HEAD:a.txt']) {
      await assert.rejects(
        workspace.snapshotOfRevision(revision),
        (error) => error instanceof UsageError && error.message.includes(revision),
      );
    }
    rmSync(join(root, '.git'), { recursive: true });
    git(root, 'init', '-q');
    await assert.rejects(workspace.snapshotOfRevision('HEAD'), /first commit/);
  });
});

describe('isCommitted', () => {
  it('holds only for files that the disk, the index and the last commit agree on', async () => {
    const root = repoWith({
      '.gitignore': '*.log\n',
      'clean.txt': 'a',
      'edited.txt': 'a',
      'staged.txt': 'a',
      'gone.txt': 'a',
    });
    writeFiles(root, { 'staged.txt': 'b' });
    git(root, 'add', '-A');
    writeFiles(root, {
      'staged.txt': 'a',
      'edited.txt': 'b',
      'gone.txt': null,
      'new.txt': '',
      'x.log': '',
    });
    const workspace = await open(root);

    assert.equal(await workspace.isCommitted(['clean.txt', 'never.txt']), true);
    for (const path of ['edited.txt', 'staged.txt', 'gone.txt', 'new.txt', 'x.log'])
      assert.equal(await workspace.isCommitted(['clean.txt', path]), false, path);
  });
});
