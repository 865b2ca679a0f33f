import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, UsageError } from '../../../src/core/domain/errors';
import { LIMITS } from '../../../src/core/domain/limits';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';
import {
  bytesIn,
  changesBy,
  edit,
  filesOf,
  onPosix,
  open,
  pathsOf,
  repoWith,
  reversed,
  SIZES,
  storedText,
  textAt,
  withEnvironment,
  withoutPadding,
  withoutPrivilege,
} from './support';

for (const [size, padding] of Object.entries(SIZES)) {
  describe(`snapshots of a ${size} repository`, () => {
    const repo = (files, config) => repoWith({ ...padding, ...files }, config);

    it('give the same bytes the same id: untracked, staged, committed, or without git', async () => {
      const root = repo({ 'a.txt': 'a' });
      const workspace = await open(root);
      const first = await workspace.snapshot();
      writeFiles(root, { 'a.txt': 'changed', 'src/b.txt': 'b' });
      const id = await workspace.snapshot();

      assert.notEqual(id, first);
      for (const step of [
        () => git(root, 'add', '-A'),
        () => commitAll(root),
        () => rmSync(join(root, '.git'), { recursive: true }),
      ]) {
        step();
        assert.equal(await workspace.snapshot(), id);
      }
      assert.equal(await (await open(root)).snapshot(), id);
      writeFiles(root, { 'a.txt': 'a', 'src/b.txt': null });
      assert.equal(await workspace.snapshot(), first);
    });

    const ROT13 = 'tr a-z n-za-m';
    const crlfPadding = Object.fromEntries(Object.keys(padding).map((path) => [path, '\r\n']));
    const conversions = {
      autocrlf: [{ 'f.txt': 'a\r\nb\r\n', 'mixed.txt': 'a\r\nb\n' }, { 'core.autocrlf': 'true' }],
      'text=auto': [
        { '.gitattributes': '* text=auto\n', 'f.txt': 'a\r\nb\r\n', 'mixed.txt': 'a\r\nb\n' },
      ],
      'a filter that keeps the size': [
        { '.gitattributes': 'f.txt filter=rot\n', 'f.txt': 'abc' },
        { 'filter.rot.clean': ROT13, 'filter.rot.smudge': ROT13 },
      ],
      'a setting that was since removed': [
        { ...crlfPadding, 'f.txt': 'a\r\nb\r\n' },
        { 'core.autocrlf': 'input' },
        ['config', '--unset', 'core.autocrlf'],
      ],
    };
    for (const [name, [files, config, afterwards]] of Object.entries(conversions)) {
      it(`restore the exact bytes under ${name}`, async () => {
        const root = repo(files, config);
        if (afterwards) git(root, ...afterwards);
        const [workspace, before] = [await open(root), filesOf(root)];

        await workspace.apply(
          reversed(await changesBy(workspace, { 'f.txt': null, 'mixed.txt': 'destroyed' })),
        );

        assert.deepEqual(filesOf(root), before);
      });
    }

    it('see through assume-unchanged, skip-worktree and ignored modes', async () => {
      const root = repo(
        { 'assumed.txt': 'a', 'skipped.txt': 'a', 'run.sh': 'a' },
        { 'core.filemode': 'false' },
      );
      git(root, 'update-index', '--assume-unchanged', 'assumed.txt');
      git(root, 'update-index', '--skip-worktree', 'skipped.txt');

      const changes = await changesBy(await open(root), () => {
        writeFiles(root, { 'assumed.txt': 'b', 'skipped.txt': 'b' });
        chmodSync(join(root, 'run.sh'), 0o755);
      });

      assert.deepEqual(pathsOf(changes), [
        'assumed.txt',
        ...(process.platform === 'win32' ? [] : ['run.sh']),
        'skipped.txt',
      ]);
    });

    it('see each of several quick edits of the same size, right after a commit', async () => {
      const root = repo({});
      const workspace = await open(root);
      writeFiles(root, { 'a.txt': '0' });
      commitAll(root);

      for (const text of ['1', '2', '3']) {
        writeFiles(root, { 'a.txt': text });
        assert.equal(await storedText(workspace, await workspace.snapshot(), 'a.txt'), text);
      }
    });

    it('see an edit of the same size whose mtime was set back, even if git is told not to', async () => {
      const root = repo(
        { 'a.txt': '0' },
        { 'core.trustctime': 'false', 'core.checkStat': 'minimal' },
      );
      // Git compares whole seconds.
      if (size === 'large') await sleep(1020 - (Date.now() % 1000));

      const changes = await changesBy(await open(root), () => {
        writeFiles(root, { 'a.txt': '1' });
        utimesSync(join(root, 'a.txt'), 1e9, 1e9);
      });

      assert.deepEqual(pathsOf(changes), ['a.txt']);
    });

    it('hold tracked files that are ignored, and no other ignored ones', async () => {
      const root = repo({ 'kept.log': 'a' });
      writeFiles(root, {
        '.gitignore': '*.log\n',
        'other.log': '',
        'node_modules/x/index.js': '',
        'env3/pyvenv.cfg': '',
        'env3/lib/x.py': '',
      });
      const workspace = await open(root);

      assert.deepEqual(withoutPadding(await workspace.listFiles()), ['.gitignore', 'kept.log']);
      for (const path of ['other.log', 'new/:odd.log', 'node_modules/y.js', 'env3/new.py'])
        assert.equal(await workspace.isIgnored(path), true, path);
      for (const path of ['kept.log', 'new/file.js', ':(top)x'])
        assert.equal(await workspace.isIgnored(path), false, path);
      workspace.track('other.log');
      assert.equal(await storedText(workspace, await workspace.snapshot(), 'other.log'), '');
    });

    onPosix('take odd names and links, and pass over a FIFO', async () => {
      const names = ['[id] 排除 é.txt', 'new\nline', 'tab\t"quote"\\', '-dash', '😀'];
      const root = repo({
        ...Object.fromEntries(names.map((name) => [name, name])),
        pipe: '',
        'folder/a': 'a',
        file: 'f',
      });
      symlinkSync('nowhere', join(root, 'link'));
      const [workspace, before] = [await open(root), filesOf(root)];

      const changes = await changesBy(workspace, () => {
        for (const name of [...names, 'link', 'file', 'pipe']) rmSync(join(root, name));
        execFileSync('mkfifo', ['pipe'], { cwd: root });
        renameSync(join(root, 'folder'), join(root, 'file'));
        symlinkSync('file', join(root, 'folder'));
      });

      assert.deepEqual(withoutPadding(await workspace.listFiles()), ['file/a', 'folder']);
      rmSync(join(root, 'pipe'));
      await workspace.apply(reversed(changes));
      assert.deepEqual(filesOf(root), before);
    });

    it('outlive what git prunes: staged blobs, and both sides of a diff', async () => {
      const root = repo({ 'committed.txt': 'old' });
      writeFiles(root, { 'staged.txt': 'staged' });
      git(root, 'add', '-A');
      const workspace = await open(root);
      const base = await workspace.snapshot();
      await changesBy(workspace, { 'committed.txt': 'new' });

      rmSync(join(root, '.git'), { recursive: true });
      writeFiles(root, { 'staged.txt': null });

      assert.equal(await storedText(workspace, base, 'staged.txt'), 'staged');
      assert.equal(await storedText(workspace, base, 'committed.txt'), 'old');
    });

    it('are refused past the limit on files', async () => {
      const workspace = await open(repo({ a: '', b: '', c: '' }), { mostFiles: 2 });
      await assert.rejects(
        workspace.snapshot(),
        (error) => error instanceof UsageError && /more than 2 files/.test(error.message),
      );
    });
  });
}

describe('snapshots without git', () => {
  const FILES = {
    '.gitignore': '\ufeff*.log\r\n/dist/\r\n!keep.log\r\n',
    'a.log': '',
    'keep.log': '',
    'dist/a.js': '',
    'src/dist/a.js': '',
    'src/a.js': '',
    'src/.gitignore': '!src.log\nlocal*\n',
    'src/src.log': '',
    'src/local.js': '',
    'node_modules/x/a.js': '',
    'target/CACHEDIR.TAG': '',
    'target/a': '',
  };
  const KEPT = [
    '.gitignore',
    'keep.log',
    'src/.gitignore',
    'src/a.js',
    'src/dist/a.js',
    'src/src.log',
  ];

  it('follow .gitignore as git does before a first commit', async () => {
    const root = tempFolder(FILES);
    for (const step of [() => {}, () => git(root, 'init', '-q')]) {
      step();
      const workspace = await open(root);
      assert.deepEqual(await workspace.listFiles(), KEPT);
      for (const path of Object.keys(FILES))
        assert.equal(await workspace.isIgnored(path), !KEPT.includes(path), path);
    }
  });

  it('work in a repository when git is not installed', async () => {
    const root = repoWith(FILES);
    await withEnvironment({ PATH: tempFolder() }, async () => {
      const workspace = await open(root);
      assert.deepEqual(await workspace.listFiles(), KEPT);
      await workspace.apply(reversed(await changesBy(workspace, { 'keep.log': 'destroyed' })));
      await assert.rejects(workspace.snapshotOfRevision('HEAD'), UsageError);
      assert.equal(await workspace.isCommitted(['keep.log']), false);
    });
    assert.equal(textAt(root, 'keep.log'), '');
  });

  it('are refused past the limit on files', async () => {
    await assert.rejects(
      (await open(tempFolder(FILES), { mostFiles: 2 })).snapshot(),
      /more than 2 files/,
    );
  });

  it('leave out a store that lies in the workspace', async () => {
    const root = tempFolder({ 'a.js': '' });
    const workspace = await open(root, { storeDir: join(root, 'store') });
    assert.equal(await workspace.snapshot(), await workspace.snapshot());
    assert.deepEqual(await workspace.listFiles(), ['a.js']);
  });
});

describe('changesOfVisibility', () => {
  it('tells the files that a new .gitignore shows or hides from those that were written or moved', async () => {
    const root = tempFolder({
      '.gitignore': '.env\n',
      '.env': 'secret',
      'notes.txt': 'notes',
      'old/a.txt': 'moved',
    });
    const workspace = await open(root);
    await sleep(20);
    const since = Date.now();
    await sleep(20);

    const changes = await changesBy(workspace, () => {
      writeFiles(root, { '.gitignore': 'notes.txt\n', 'created.txt': 'new' });
      renameSync(join(root, 'old'), join(root, 'new'));
    });

    assert.deepEqual(pathsOf(await workspace.changesOfVisibility(changes, since)), [
      '.env',
      'notes.txt',
    ]);
  });
});

describe('snapshots of unusual files', () => {
  it('track large files without a copy', async () => {
    const root = tempFolder({ 'large.bin': '', 'huge.bin': '' });
    truncateSync(join(root, 'large.bin'), LIMITS.fileBytes + 1);
    truncateSync(join(root, 'huge.bin'), 10 * LIMITS.fileBytes);
    const storeDir = tempFolder();
    const workspace = await open(root, { storeDir });

    const changes = await changesBy(workspace, { 'large.bin': null, 'huge.bin': null });

    assert.deepEqual(pathsOf(changes), ['huge.bin', 'large.bin']);
    assert.ok(bytesIn(storeDir) < 10_000);
    await assert.rejects(
      workspace.apply(reversed(changes)),
      (error) => error instanceof Refusal && /huge\.bin.*32 MiB/.test(error.message),
    );
  });

  (process.platform === 'linux' ? it : it.skip)(
    'restore a file whose name is not UTF-8',
    async () => {
      for (const root of [tempFolder(), repoWith({})]) {
        const file = Buffer.concat([Buffer.from(`${root}/caf`), Buffer.of(0xe9)]);
        writeFileSync(file, 'latin');
        const workspace = await open(root);
        await workspace.apply(reversed(await changesBy(workspace, () => rmSync(file))));
        assert.equal(statSync(file).size, 5);
      }
    },
  );

  onPosix('go on past what cannot be read', async () => {
    const [root, stores] = [tempFolder({ 'a.txt': 'a', 'closed.txt': 'x' }), tempFolder()];
    chmodSync(join(root, 'closed.txt'), 0);
    mkdirSync(join(root, 'closed'), { mode: 0 });

    await withoutPrivilege([root, stores], async () => {
      const workspace = await open(root, { storeDir: join(stores, 'store') });
      assert.equal(await workspace.snapshot(), await workspace.snapshot());
      assert.deepEqual(await workspace.listFiles(), ['a.txt', 'closed.txt']);
      await assert.rejects(workspace.read('closed.txt'), /cannot be read/);
    });
    chmodSync(join(root, 'closed'), 0o700);
  });

  it('are what derive and apply foretell', async () => {
    const workspace = await open(repoWith({ 'a.txt': 'a', 'b.txt': 'b' }));
    const base = await workspace.snapshot();

    const applied = await edit(workspace, { 'a.txt': 'A', 'b.txt': null, 'c/d.txt': 'd' });

    assert.equal(await workspace.snapshot(), applied);
    const changes = await workspace.diff(base, applied);
    assert.equal(
      await workspace.derive(applied, new Map(changes.map(({ path, before }) => [path, before]))),
      base,
    );
  });
});
