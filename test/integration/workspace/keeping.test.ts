import assert from 'node:assert/strict';
import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, StoreError } from '../../../src/core/domain/errors';
import { LIMITS } from '../../../src/core/domain/limits';
import { StoreFolder } from '../../../src/core/workspace/store/folder';
import { Temporaries } from '../../../src/core/workspace/store/temporaries';
import { commitAll, tempFolder, writeFiles } from '../../support/folders';
import {
  changesBy,
  changesFor,
  edit,
  onPosix,
  open,
  picture,
  repoWith,
  reversed,
  textAt,
  withoutPrivilege,
} from './support';

const LARGE = LIMITS.fileBytes + 1;

/** Zeros, and then "end". */
function makeFile(file, size) {
  const descriptor = openSync(file, 'w');
  writeSync(descriptor, 'end', size - 3);
  closeSync(descriptor);
}

function assertWhole(file, size) {
  const end = Buffer.alloc(3);
  const descriptor = openSync(file, 'r');
  readSync(descriptor, end, 0, 3, size - 3);
  closeSync(descriptor);
  assert.deepEqual([statSync(file).size, String(end)], [size, 'end']);
}

const bitsOf = (root, path) => statSync(join(root, path)).mode & 0o777;
const removal = async (workspace, path) => [
  { path, before: await workspace.versionOnDisk(path), after: null },
];

describe('a file that leaves the workspace', () => {
  const sizes = { 'the limit for a file': LARGE, 'the hashing limit': LIMITS.hashedBytes + 1 };
  for (const [limit, size] of Object.entries(sizes)) {
    it(`comes back as the same version after a restart, past ${limit}`, async () => {
      const [root, storeDir] = [tempFolder({ '.gitignore': '*.bin\n' }), tempFolder()];
      makeFile(join(root, 'a.bin'), size);
      const changes = await removal(await open(root, { storeDir }), 'a.bin');
      await (await open(root, { storeDir })).apply(changes);
      assert.equal(existsSync(join(root, 'a.bin')), false);

      const workspace = await open(root, { storeDir });
      await workspace.restore(reversed(changes), 0);

      assertWhole(join(root, 'a.bin'), size);
      assert.deepEqual(await workspace.versionOnDisk('a.bin'), changes[0].before);
      await assert.rejects(workspace.load(changes[0].before.hash), Refusal);
      for (const folder of [root, storeDir]) rmSync(folder, { recursive: true });
    });
  }

  it('comes back from git, however large', async () => {
    const root = repoWith({});
    makeFile(join(root, 'a.bin'), LARGE);
    commitAll(root);
    const workspace = await open(root);

    await workspace.apply(reversed(await changesBy(workspace, { 'a.bin': null })));

    assertWhole(join(root, 'a.bin'), LARGE);
  });

  it('is stored again if its copy is damaged, and is never restored from such a copy', async () => {
    for (const size of [10, LARGE]) {
      const [root, storeDir] = [tempFolder(), tempFolder()];
      const reopen = () => open(root, { storeDir });
      makeFile(join(root, 'a.bin'), size);
      const version = await (await reopen()).keep('a.bin');
      const damage = () => {
        truncateSync(join(storeDir, 'objects', version.hash), 0);
        truncateSync(join(storeDir, 'objects', version.hash), size);
      };
      damage();
      assert.equal(await (await reopen()).canRestore(version), false);

      const changes = await removal(await reopen(), 'a.bin');
      await (await reopen()).apply(changes);
      assert.equal(await (await reopen()).canRestore(version), true);

      damage();
      await assert.rejects((await reopen()).apply(reversed(changes)), Refusal);
      assert.deepEqual(readdirSync(root), []);
    }
  });

  onPosix('stays, with all the others, if it cannot be read', async () => {
    const [root, stores] = [tempFolder({ 'a.txt': 'a', 'closed.txt': 'x' }), tempFolder()];
    makeFile(join(root, 'closed.bin'), LARGE);
    for (const path of ['closed.txt', 'closed.bin']) chmodSync(join(root, path), 0);

    await withoutPrivilege([root, stores], async () => {
      const workspace = await open(root, { storeDir: join(stores, 'store') });
      for (const path of ['closed.txt', 'closed.bin']) {
        const changes = await changesFor(workspace, { 'a.txt': null, [path]: null });
        await assert.rejects(workspace.apply(changes), { message: /closed\.\w+ cannot be read/ });
      }
    });

    assert.deepEqual(readdirSync(root), ['a.txt', 'closed.bin', 'closed.txt']);
  });

  it('stays if the store cannot take it', async () => {
    const [root, storeDir] = [tempFolder({ 'a.txt': 'a' }), tempFolder()];
    makeFile(join(root, 'b.bin'), LARGE);
    const workspace = await open(root, { storeDir });
    const changes = await changesFor(workspace, { 'a.txt': null, 'b.bin': null });
    writeFiles(join(storeDir, 'objects', changes[1].before.hash), { 'in the way': '' });

    await assert.rejects(workspace.apply(changes), StoreError);

    assert.deepEqual(readdirSync(root), ['a.txt', 'b.bin']);
    assert.ok(!readdirSync(join(storeDir, 'objects')).some((name) => name.endsWith('.draft')));
  });
});

describe('permissions', () => {
  onPosix('come back with a file, and are no part of a snapshot', async () => {
    const root = tempFolder({ 'key.pem': 'secret' });
    const workspace = await open(root);
    const base = await workspace.snapshot();
    chmodSync(join(root, 'key.pem'), 0o600);
    const changes = [{ path: 'key.pem', before: await workspace.keep('key.pem'), after: null }];

    await workspace.apply(changes);
    await workspace.restore(reversed(changes), 0);

    assert.deepEqual([bitsOf(root, 'key.pem'), await workspace.snapshot()], [0o600, base]);
  });

  onPosix('stay on a private folder that loses its last file', async () => {
    const root = tempFolder({ 'private/a': 'a' });
    chmodSync(join(root, 'private'), 0o700);
    const workspace = await open(root);
    const changes = await changesFor(workspace, { 'private/a': null });

    await workspace.apply(changes);
    await workspace.restore(reversed(changes), 0);

    assert.equal(bitsOf(root, 'private'), 0o700);
  });

  onPosix('are never widened by a restore over a file', async () => {
    for (const [then, now] of [
      [0o600, 0o644],
      [0o644, 0o600],
    ]) {
      const root = tempFolder({ a: 'old' });
      const workspace = await open(root);
      chmodSync(join(root, 'a'), then);
      const after = await workspace.keep('a');
      writeFiles(root, { a: 'new' });
      chmodSync(join(root, 'a'), now);

      await workspace.restore([{ path: 'a', before: await workspace.keep('a'), after }], 0);

      assert.deepEqual([textAt(root, 'a'), bitsOf(root, 'a')], ['old', 0o600]);
    }
  });
});

describe('restore', () => {
  it('removes the folders that the run made, and no others', async () => {
    const root = tempFolder();
    mkdirSync(join(root, 'uploads/incoming'), { recursive: true });
    const runStartedAt = Date.now() + 1;
    // The file system's clock lags by a tick.
    await sleep(30);
    const workspace = await open(root);
    const changes = await changesFor(workspace, { 'uploads/incoming/new/a': 'a', 'x/y/b': 'b' });
    await workspace.apply(changes);

    await workspace.restore(reversed(changes), runStartedAt);

    assert.deepEqual(Object.keys(picture(root)), ['uploads', 'uploads/incoming']);
  });

  it('writes a leftover again as a leftover', async () => {
    const workspace = await open(tempFolder({ 'run.log': 'mine' }));
    const base = await workspace.snapshot();
    const changes = await changesBy(workspace, { 'run.log': 'the test' });
    await workspace.leaveOut(changes);

    await workspace.restore(reversed(changes), 0);
    assert.equal(textAt(workspace.root, 'run.log'), 'mine');
    await workspace.restore(changes, 0);

    assert.equal(await workspace.snapshot(), base);
  });
});

describe('a write that never ended', () => {
  it('has its temporary files removed by the next writer, and no others', async () => {
    const [root, storeDir] = [tempFolder({ 'docs/mine.proofloop-tmp': '' }), tempFolder()];
    const temporaries = new Temporaries(root, new StoreFolder(storeDir));
    await temporaries.nameBeside(['b']);
    const name = await temporaries.nameBeside(['docs/a', 'b']);
    writeFileSync(join(root, 'docs', name), 'half');
    assert.equal(readdirSync(join(root, 'docs')).length, 2);

    await (await open(root, { storeDir })).prepareToWrite();

    assert.deepEqual(readdirSync(join(root, 'docs')), ['mine.proofloop-tmp']);
  });
});

describe('a read-only store', () => {
  onPosix('shows what has changed, refuses a write by name, and can be made writable', async () => {
    const [root, stores] = [tempFolder({ 'a.txt': 'old' }), tempFolder()];
    const storeDir = join(stores, 'store');
    const setWritable = (isWritable) => {
      for (const path of ['', 'objects', '.gitignore']) {
        chmodSync(join(storeDir, path), isWritable ? 0o700 : 0o500);
      }
    };

    await withoutPrivilege([root, stores, join(root, 'a.txt')], async () => {
      const base = await (await open(root, { storeDir })).snapshot();
      setWritable(false);
      writeFiles(root, { 'a.txt': 'new' });
      const workspace = await open(root, { storeDir });

      const now = await workspace.snapshot();
      const changes = await workspace.diff(base, now);
      assert.equal(String(await workspace.load(changes[0].after.hash)), 'new');
      await assert.rejects(workspace.apply(reversed(changes)), { message: /store.*EACCES/ });
      assert.equal(textAt(root, 'a.txt'), 'new');

      setWritable(true);
      await workspace.prepareToWrite();
      assert.deepEqual(await (await open(root, { storeDir })).diff(base, now), changes);
    });
  });
});

describe('a name with an accent', () => {
  it('is reached by its other spelling, so that a write makes no twin', async () => {
    for (const [onDisk, given] of [
      ['NFD', 'NFC'],
      ['NFC', 'NFD'],
    ]) {
      const root = tempFolder({ ['été/résumé.md'.normalize(onDisk)]: 'first' });
      const workspace = await open(root);

      for (const path of ['été/résumé.md', 'été/new.md']) {
        await edit(workspace, { [await workspace.resolve(path.normalize(given))]: 'second' });
      }

      const paths = ['été', 'été/new.md', 'été/résumé.md'].map((path) => path.normalize(onDisk));
      assert.deepEqual(Object.keys(picture(root)), paths);
    }
  });
});
