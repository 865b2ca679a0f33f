import assert from 'node:assert/strict';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { Refusal, StoreError, UsageError } from '../../../src/core/domain/errors';
import { Manifest, ManifestBuilder } from '../../../src/core/workspace/store/manifest';
import { commitAll, tempFolder, writeFiles } from '../../support/folders';
import {
  bytesIn,
  changesBy,
  changesFor,
  edit,
  onPosix,
  open,
  picture,
  repoWith,
  SIZES,
  storedText,
  textAt,
} from './support';

describe('the store', () => {
  onPosix('can be read by its owner alone', async () => {
    const storeDir = join(tempFolder(), 'store');
    await (await open(tempFolder({ 'a.txt': 'a' }), { storeDir })).snapshot();
    for (const path of ['', ...Object.keys(picture(storeDir))])
      assert.equal(statSync(join(storeDir, path)).mode & 0o077, 0, path);
  });

  it('names its folder when it cannot be written, and then no file is changed', async () => {
    const [root, storeDir] = [tempFolder({ 'a.txt': 'old' }), join(tempFolder(), 'store')];
    const workspace = await open(root, { storeDir });
    await workspace.snapshot();
    const changes = await changesFor(workspace, { 'a.txt': null });
    rmSync(storeDir, { recursive: true });
    writeFileSync(storeDir, 'a file');

    const namesIt = (error) => error instanceof StoreError && error.message.includes(storeDir);
    await assert.rejects(workspace.apply(changes), namesIt);
    await assert.rejects(open(root, { storeDir }), namesIt);
    assert.equal(textAt(root, 'a.txt'), 'old');
  });

  it('serves several workspaces at once, and later ones', async () => {
    const [root, storeDir] = [tempFolder({ ...SIZES.large, 'a.txt': 'a' }), tempFolder()];
    const ids = await Promise.all(
      [1, 2, 3].map(async () => (await open(root, { storeDir })).snapshot()),
    );
    writeFiles(root, { 'a.txt': null });

    assert.equal(new Set(ids).size, 1);
    assert.equal(await storedText(await open(root, { storeDir }), ids[0], 'a.txt'), 'a');
  });

  it('never hands out a damaged copy, and mends it when it sees the bytes again', async () => {
    const storeDir = tempFolder();
    const store = async () => (await open(tempFolder(), { storeDir })).store(Buffer.from('whole'));
    const [hash, reader] = [await store(), await open(tempFolder(), { storeDir })];
    for (const damage of ['wh', 'whole and more', '\0\0\0\0\0']) {
      writeFileSync(join(storeDir, 'objects', hash), damage);
      await assert.rejects(reader.load(hash), Refusal);
      await store();
      assert.equal(String(await reader.load(hash)), 'whole');
    }
  });

  it('collects what no kept snapshot or hash needs', async () => {
    const [root, storeDir] = [tempFolder({ ...SIZES.large, 'a.txt': 'kept' }), tempFolder()];
    const workspace = await open(root, { storeDir });
    const kept = await workspace.snapshot();
    const dropped = await edit(workspace, { 'a.txt': 'x'.repeat(100_000) });
    const latest = await edit(workspace, { 'a.txt': 'latest' });
    const hash = await workspace.store(Buffer.from('named'));
    const size = bytesIn(storeDir);

    await workspace.collectGarbage({ snapshots: [kept, 'unknown'], hashes: [hash] });

    const later = await open(root, { storeDir });
    assert.ok(bytesIn(storeDir) <= size - 100_000);
    assert.deepEqual(
      [
        await storedText(later, kept, 'a.txt'),
        await storedText(later, latest, 'a.txt'),
        String(await later.load(hash)),
      ],
      ['kept', 'latest', 'named'],
    );
    await assert.rejects(workspace.versionAt(dropped, 'a.txt'), UsageError);
  });

  it('keeps the copies of files that it no longer rereads, when another workspace collects', async () => {
    const [root, storeDir] = [tempFolder({ 'a.txt': 'settled' }), tempFolder()];
    await sleep(150);
    const workspace = await open(root, { storeDir });
    await workspace.snapshot();

    await (await open(root, { storeDir })).collectGarbage({ snapshots: [], hashes: [] });
    const id = await workspace.snapshot();
    writeFiles(root, { 'a.txt': null });

    assert.equal(await storedText(await open(root, { storeDir }), id, 'a.txt'), 'settled');
  });
});

describe('leftovers of tests', () => {
  async function afterTestRun() {
    const [root, storeDir] = [repoWith({ 'tracked.log': 'committed' }), tempFolder()];
    const workspace = await open(root, { storeDir });
    const base = await workspace.snapshot();
    await workspace.leaveOut(
      await changesBy(workspace, { 'report.txt': 'first', 'tracked.log': 'appended' }),
    );
    return { root, storeDir, workspace, base };
  }

  it('are hidden from every later snapshot while they stay as they were left', async () => {
    const { root, storeDir, workspace, base } = await afterTestRun();
    assert.equal(await workspace.apply([]), base);
    await workspace.leaveOut(await changesBy(workspace, { 'report.txt': 'second' }));

    const later = await open(root, { storeDir });
    assert.deepEqual(
      [await later.snapshot(), await later.snapshotOfRevision('HEAD')],
      [base, base],
    );
    writeFiles(root, { 'report.txt': 'by the user' });
    assert.equal(await storedText(later, await later.snapshot(), 'report.txt'), 'by the user');
  });

  it('show once they are committed', async () => {
    const { root, workspace } = await afterTestRun();
    commitAll(root);
    assert.equal(await storedText(workspace, await workspace.snapshot(), 'report.txt'), 'first');
    assert.equal(await workspace.snapshotOfRevision('HEAD'), await workspace.snapshot());
  });

  it('show once an edit writes them', async () => {
    const { workspace } = await afterTestRun();
    await edit(workspace, { 'report.txt': 'first' });
    assert.equal(await storedText(workspace, await workspace.snapshot(), 'report.txt'), 'first');
  });
});

describe('a manifest', () => {
  it('behaves like a map, whatever the order of its changes', () => {
    const path = fc
      .string({ unit: fc.constantFrom('a', 'b', '/', 'f', '\t', '😀', '\udce9'), maxLength: 5 })
      .map((text) => `p${text}`);
    const version = fc.option(
      fc.record(
        {
          hash: fc.constantFrom('aa', 'bbbb'),
          mode: fc.constantFrom('file', 'executable', 'link'),
        },
        { noNullPrototype: true },
      ),
    );
    const rounds = fc.array(fc.array(fc.tuple(path, version), { maxLength: 600, size: 'max' }), {
      maxLength: 3,
    });
    fc.assert(
      fc.property(rounds, (changes) => {
        const manifest = changes.reduce((before, round) => before.with(round), Manifest.EMPTY);
        const [expected, builder] = [new Map(changes.flat()), new ManifestBuilder()];
        for (const [name, value] of expected) {
          assert.deepEqual(manifest.get(name), value);
          if (value) builder.add(name, value);
        }
        assert.deepEqual(manifest.buckets, builder.build().buckets);
        assert.deepEqual(
          Manifest.EMPTY.changesTo(manifest).map((change) => change.path),
          manifest.paths(),
        );
      }),
      { seed: 3, numRuns: 20 },
    );
  });
});
