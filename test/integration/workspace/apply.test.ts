import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Refusal } from '../../../src/core/domain/errors';
import { LIMITS } from '../../../src/core/domain/limits';
import { tempFolder, writeFiles } from '../../support/folders';
import {
  changesFor,
  edit,
  onPosix,
  open,
  picture,
  reversed,
  textAt,
  withEnvironment,
  withoutPrivilege,
} from './support';

const refusal = (pattern) => (error) => error instanceof Refusal && pattern.test(error.message);

describe('apply', () => {
  onPosix('keeps permissions and hard links', async () => {
    const root = tempFolder({ 'run.sh': 'a', 'private.txt': 'a', 'linked.txt': 'a long text' });
    chmodSync(join(root, 'run.sh'), 0o775);
    chmodSync(join(root, 'private.txt'), 0o600);
    linkSync(join(root, 'linked.txt'), join(root, 'twin.txt'));

    await edit(await open(root), { 'run.sh': 'b', 'private.txt': 'b', 'linked.txt': 'b' });

    assert.deepEqual(
      ['run.sh', 'private.txt'].map((path) => statSync(join(root, path)).mode & 0o777),
      [0o775, 0o600],
    );
    assert.equal(textAt(root, 'twin.txt'), 'b');
  });

  onPosix('takes back a change to both names of a hard link', async () => {
    const root = tempFolder({ 'a.txt': 'old' });
    linkSync(join(root, 'a.txt'), join(root, 'b.txt'));
    const workspace = await open(root);
    const base = await workspace.snapshot();
    await edit(workspace, { 'a.txt': 'new' });

    assert.equal(
      await workspace.apply(reversed(await workspace.diff(base, await workspace.snapshot()))),
      base,
    );
    assert.equal(await workspace.snapshot(), base);
  });

  it('leaves other files alone, and removes the folders that it emptied', async () => {
    const root = tempFolder({ 'a/b/c.txt': 'c', 'a/other.txt': 'o' });
    const before = picture(root, { times: true })['a/other.txt'];

    await edit(await open(root), { 'a/b/c.txt': null });

    assert.deepEqual(Object.keys(picture(root)), ['a', 'a/other.txt']);
    assert.equal(picture(root, { times: true })['a/other.txt'], before);
  });

  it('holds an ignored file that it wrote in later snapshots', async () => {
    const workspace = await open(tempFolder({ '.gitignore': 'dist\n', 'dist/a.js': 'old' }));
    assert.equal(await edit(workspace, { 'dist/a.js': 'new' }), await workspace.snapshot());
  });

  it('keeps the bytes that it replaced', async () => {
    const workspace = await open(tempFolder({ '.gitignore': '.env\n', '.env': 'old' }));
    const changes = await changesFor(workspace, { '.env': 'new' });
    await workspace.apply(changes);
    await withEnvironment({ PATH: '' }, async () =>
      assert.equal(String(await workspace.load(changes[0].before.hash)), 'old'),
    );
  });

  it('names the file that a made-up absolute path ends in, and none where there is none', async () => {
    const workspace = await open(tempFolder({ 'src/range.js': '', 'range.js': '' }));

    await assert.rejects(workspace.resolve('/made/up/src/range.js'), {
      message: /outside/,
      next: /Did you mean src\/range\.js\?$/,
    });
    for (const path of ['/made/up/other.js', '../sibling/range.js']) {
      await assert.rejects(workspace.resolve(path), { message: /outside/, next: /its root\.$/ });
    }
  });

  onPosix(
    'writes nothing outside the workspace, in .git, through a link, or over a folder',
    async () => {
      const [root, outside] = [tempFolder({ 'folder/a.txt': '', 'file.txt': '' }), tempFolder()];
      symlinkSync(outside, join(root, 'out'));
      const [workspace, before] = [await open(root), picture(root, { times: true })];

      for (const path of [
        '../x',
        '/x',
        '.git/config',
        'a/.GIT/x',
        'out/x',
        'folder',
        'file.txt/x',
        '',
      ]) {
        await assert.rejects(edit(workspace, { 'fine.txt': 'x', [path]: 'x' }), Refusal, path);
      }

      assert.deepEqual([picture(root, { times: true }), picture(outside)], [before, {}]);
    },
  );

  onPosix('puts everything back when a later write fails', async () => {
    const [root, stores] = [
      tempFolder({ 'a.txt': 'a', 'gone/b.txt': 'b', 'closed/c.txt': 'c' }),
      tempFolder(),
    ];
    chmodSync(join(root, 'closed'), 0o555);

    await withoutPrivilege([root, stores, join(root, 'gone'), join(root, 'a.txt')], async () => {
      const workspace = await open(root, { storeDir: join(stores, 'store') });
      const base = await workspace.snapshot();
      const changes = await changesFor(workspace, {
        'a.txt': 'A',
        'gone/b.txt': null,
        'new/d.txt': 'd',
        'closed/e.txt': 'e',
      });
      await assert.rejects(
        workspace.apply(changes),
        refusal(/closed\/e\.txt could not be written.*nothing was changed/),
      );
      assert.equal(await workspace.snapshot(), base);
    });

    assert.deepEqual(Object.keys(picture(root)), [
      'a.txt',
      'closed',
      'closed/c.txt',
      'gone',
      'gone/b.txt',
    ]);
    chmodSync(join(root, 'closed'), 0o755);
  });
});

describe('apply, for any two sets of files', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'é x'), { minLength: 1, maxLength: 3 })
    .map((names) => names.join('/'));
  const mode = fc.constantFrom(
    ...(process.platform === 'win32' ? ['file'] : ['file', 'file', 'executable', 'link']),
  );
  const files = fc
    .uniqueArray(fc.record({ path, mode, bytes: fc.uint8Array({ maxLength: 12 }) }), {
      maxLength: 6,
      selector: (file) => file.path,
    })
    .map((list) =>
      list.filter((file) => !list.some((other) => other.path.startsWith(`${file.path}/`))),
    );

  async function changesTo(workspace, wanted) {
    const versions = new Map((await workspace.listFiles()).map((name) => [name, null]));
    for (const { path, mode, bytes } of wanted) {
      versions.set(path, {
        mode,
        hash: await workspace.store(
          mode === 'link' ? Buffer.from(`target${bytes.length}`) : Buffer.from(bytes),
        ),
      });
    }
    const now = await workspace.snapshot();
    return workspace.diff(now, await workspace.derive(now, versions));
  }

  /** Without git, which has no part in this and would take most of the time. */
  const holds = (property) =>
    withEnvironment({ PATH: '' }, () =>
      fc.assert(
        fc.asyncProperty(files, files, fc.nat(), async (first, second, choice) => {
          const workspace = await open(tempFolder());
          await workspace.apply(await changesTo(workspace, first));
          await property(workspace, await changesTo(workspace, second), choice);
        }),
        { seed: 20, numRuns: 40 },
      ),
    );

  it('restores the exact bytes from the reversed changes', () =>
    holds(async (workspace, changes) => {
      const [before, base] = [picture(workspace.root), await workspace.snapshot()];
      assert.equal(await workspace.apply(changes), await workspace.snapshot());
      assert.equal(await workspace.apply(reversed(changes)), base);
      assert.deepEqual(picture(workspace.root), before);
    }));

  it('leaves no trace when one file is not as expected', () =>
    holds(async (workspace, changes, choice) => {
      fc.pre(changes.length > 0);
      const before = picture(workspace.root, { times: true });
      changes[choice % changes.length].before = { hash: '0'.repeat(40), mode: 'file' };
      await assert.rejects(workspace.apply(changes), refusal(/has changed since it was read/));
      assert.deepEqual(picture(workspace.root, { times: true }), before);
    }));
});

describe('resolve and read', () => {
  onPosix('follow links within the workspace, so that an edit keeps them', async () => {
    const root = tempFolder({ 'src/real.txt': 'a' });
    symlinkSync('src/real.txt', join(root, 'link.txt'));
    symlinkSync('src/absent.txt', join(root, 'dangling.txt'));
    symlinkSync('src', join(root, 'alias'));
    const workspace = await open(root);

    const given = [
      'link.txt',
      'dangling.txt',
      'alias/new/deep.txt',
      './src/../src//real.txt',
      join(root, 'src/real.txt'),
      '..two',
      '.',
    ];
    const resolved = await Promise.all(given.map((path) => workspace.resolve(path)));

    assert.deepEqual(resolved, [
      'src/real.txt',
      'src/absent.txt',
      'src/new/deep.txt',
      'src/real.txt',
      'src/real.txt',
      '..two',
      '',
    ]);
    await edit(workspace, { [resolved[0]]: 'b' });
    assert.ok(lstatSync(join(root, 'link.txt')).isSymbolicLink());
    assert.equal((await workspace.versionOnDisk('link.txt')).mode, 'link');
  });

  onPosix('refuse every way out of the workspace or into .git', async () => {
    const [root, outside] = [tempFolder({ '.git/config': '' }), tempFolder({ 'private.txt': '' })];
    for (const [name, target] of Object.entries({
      out: outside,
      dangling: join(outside, 'new.txt'),
      meta: '.git',
      loop: 'loop',
    }))
      symlinkSync(target, join(root, name));
    const workspace = await open(root);

    for (const path of [
      '..',
      '../x',
      outside,
      `${root}-twin/x`,
      'out/private.txt',
      'out/new/x',
      'dangling',
      '.git',
      '.Git/x',
      'meta/config',
      'loop',
      'a\0b',
      'x'.repeat(5000),
    ]) {
      await assert.rejects(workspace.resolve(path), Refusal, path);
    }
  });

  onPosix(
    'refuse a folder, a FIFO and a file past the limit, and give null for no file',
    async () => {
      const root = tempFolder({ 'folder/a.txt': '', 'large.bin': '' });
      execFileSync('mkfifo', ['pipe'], { cwd: root });
      truncateSync(join(root, 'large.bin'), LIMITS.fileBytes + 1);
      const workspace = await open(root);

      for (const [path, reason] of Object.entries({
        folder: /is a folder/,
        pipe: /pipe/,
        'large.bin': /32 MiB/,
      })) {
        await assert.rejects(workspace.read(path), refusal(reason));
      }
      assert.deepEqual(
        [await workspace.read('absent'), await workspace.read('folder/a.txt/x')],
        [null, null],
      );
    },
  );

  it('read the disk, not the last snapshot', async () => {
    const root = tempFolder({ 'a.txt': 'old' });
    const workspace = await open(root);
    await workspace.snapshot();
    writeFiles(root, { 'a.txt': 'new' });
    assert.equal(String((await workspace.read('a.txt')).bytes), 'new');
  });
});
