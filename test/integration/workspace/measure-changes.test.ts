import assert from 'node:assert/strict';
import { chmodSync, linkSync, mkdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../../src/core/domain/limits';
import { measureChanges, startMeasuring } from '../../../src/core/evidence';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';
import { onPosix, open, pathsOf, repoWith, reversed, SIZES, textAt } from './support';

/** A run that starts now, with a real workspace and no more of a journal than measuring needs. */
async function startRun(root, editor = undefined) {
  const events = [];
  const state = { startedAt: Date.now() + 1, edits: new Map(), histories: new Map() };
  // The file system's clock lags by a tick.
  await sleep(30);
  const workspace = await open(root);
  const store = { folder: join(tempFolder(), 'store') };
  const run = {
    workspace,
    store,
    host: { editor },
    log: { state, record: (e) => events.push(e) },
  };
  const measure = async (process, action) => {
    const since = await startMeasuring(run, await workspace.snapshot(), process);
    await action();
    return { ...(await measureChanges(run, since, process)), start: since.snapshot };
  };
  return { workspace, events, measure };
}

function move(root, from, to) {
  mkdirSync(dirname(join(root, to)), { recursive: true });
  renameSync(join(root, from), join(root, to));
}

describe('a file that a command moved', () => {
  it('goes back to its ignored name, as it was, even if another file took that', async () => {
    const root = repoWith({ '.gitignore': '.env\n' });
    writeFiles(root, { '.env': 'only copy' });
    const { workspace, events, measure } = await startRun(root);

    const { changes, movedIn } = await measure('command', () => {
      move(root, '.env', '.env.bak');
      writeFiles(root, { '.env': 'example', '.env.bak': 'edited' });
    });
    await workspace.restore(reversed(changes), 0);

    assert.deepEqual([movedIn, pathsOf(events)], [undefined, ['.env']]);
    assert.deepEqual([textAt(root, '.env'), git(root, 'status', '--short')], ['only copy', '']);
  });

  it('stays if it came from a build or from outside, even onto another file', async () => {
    const root = repoWith({ '.gitignore': 'dist\n', 'c.csv': 'old', 'edited.csv': 'old' });
    const outside = tempFolder({ 'b.csv': 'b', 'c.csv': 'c' });
    writeFiles(root, { 'dist/a.csv': 'a' });
    const { measure } = await startRun(root);

    const { movedIn } = await measure('command', () => {
      move(root, 'dist/a.csv', 'a.csv');
      for (const name of ['b.csv', 'c.csv']) renameSync(join(outside, name), join(root, name));
      writeFiles(root, { 'made.csv': 'new', 'edited.csv': 'new' });
    });

    assert.deepEqual(movedIn, ['a.csv', 'b.csv', 'c.csv']);
  });

  it('stays if it is a hard link, since a write to it would change its twin', async () => {
    const root = tempFolder({ a: 'a', b: 'b' });
    const { measure } = await startRun(root);

    const { movedIn } = await measure('command', () => {
      rmSync(join(root, 'b'));
      linkSync(join(root, 'a'), join(root, 'b'));
    });

    assert.deepEqual(movedIn, ['b']);
  });

  it('goes back if it is large, and stays if it is past the hashing limit', async () => {
    const root = tempFolder({ 'large.bin': '', 'huge.bin': '' });
    truncateSync(join(root, 'large.bin'), LIMITS.fileBytes + 1);
    truncateSync(join(root, 'huge.bin'), LIMITS.hashedBytes + 1);
    const { workspace, measure } = await startRun(root);

    const { changes, movedIn } = await measure('command', () => {
      for (const name of ['large.bin', 'huge.bin']) move(root, name, `assets/${name}`);
    });

    assert.deepEqual(movedIn, ['assets/huge.bin']);
    assert.ok(await workspace.canRestore(changes.find(({ path }) => path === 'large.bin').before));
  });

  it('goes back if it was then edited, or moved to an ignored name', async () => {
    const root = repoWith({ '.gitignore': '*.old\n', 'a.js': 'a' });
    writeFiles(root, { 'notes.md': 'mine' });
    const { workspace, measure } = await startRun(root);

    const { changes, movedIn, start } = await measure('command', () => {
      move(root, 'a.js', 'b.js');
      writeFiles(root, { 'b.js': 'b' });
      move(root, 'notes.md', 'notes.old');
    });
    await workspace.restore(reversed(changes), 0);

    assert.deepEqual([movedIn, await workspace.snapshot()], [undefined, start]);
  });
});

describe('an ignored file', () => {
  it('comes back if it was deleted, and is left alone if it is a database that changed', async () => {
    const root = repoWith({ '.gitignore': '.env\n*.db\n*.pyc\n' });
    writeFiles(root, { '.env': 'only copy', 'dev.db': '\0one', 'a.pyc': '' });
    const { workspace, measure } = await startRun(root);

    const { changes, leftovers, start } = await measure('command', () =>
      writeFiles(root, { '.env': null, '.env.bak': 'only copy', 'dev.db': '\0two', 'a.pyc': null }),
    );
    await workspace.restore(reversed([...changes, ...leftovers]), 0);

    assert.deepEqual([pathsOf(changes), pathsOf(leftovers)], [['.env.bak'], ['.env']]);
    assert.deepEqual([textAt(root, '.env'), await workspace.snapshot()], ['only copy', start]);
  });

  for (const [where, makeRoot] of Object.entries({ with: repoWith, without: tempFolder })) {
    it(`comes back if it was overwritten, or was in a small folder, ${where} git`, async () => {
      const root = makeRoot({ '.gitignore': '.env\ndata/\ndist/\n' });
      const mine = { '.env': 'only copy', 'data/a.csv': 'a', 'data/runs.log': 'days' };
      writeFiles(root, { ...mine, 'data/state.json': '1', 'dist/a.js': 'built' });
      const { workspace, measure } = await startRun(root);

      const { leftovers } = await measure('command', () => {
        writeFiles(root, { '.env': 'example', 'data/a.csv': null, 'data/runs.log': '' });
        writeFiles(root, { 'data/state.json': '2', 'dist/a.js': null });
      });
      await workspace.restore(reversed(leftovers), 0);

      assert.deepEqual(pathsOf(leftovers).sort(), Object.keys(mine));
      for (const [path, text] of Object.entries(mine)) assert.equal(textAt(root, path), text);
    });
  }

  it('is left alone if the user saved it, or an earlier test run made it', async () => {
    const root = repoWith({ '.gitignore': '.env\n*.log\n' });
    writeFiles(root, { '.env': 'old', 'old.log': 'mine' });
    const { measure } = await startRun(root, { savedSince: () => ['.env'] });
    writeFiles(root, { 'new.log': 'first' });

    const { leftovers } = await measure('tests', () =>
      writeFiles(root, { '.env': 'saved', 'old.log': '', 'new.log': 'second' }),
    );

    assert.deepEqual(pathsOf(leftovers), ['old.log']);
  });
});

describe('a private file that a command deleted', () => {
  onPosix('has its permissions in the change, even if git holds it unchanged', async () => {
    const root = repoWith({ ...SIZES.large, 'key.pem': 'secret' });
    chmodSync(join(root, 'key.pem'), 0o600);
    git(root, 'update-index', '--refresh');
    const { measure } = await startRun(root);

    const { changes } = await measure('command', () => writeFiles(root, { 'key.pem': null }));

    assert.equal(changes[0].before.permissions, 0o600);
  });
});

describe('what git wrote', () => {
  function repoWithStash() {
    const root = repoWith({ 'pkg/a.js': 'a', 'pkg/b.js': 'b' });
    writeFiles(root, { 'pkg/a.js': 'a day of work', 'pkg/notes.txt': 'mine' });
    git(root, 'stash', '--include-untracked');
    return root;
  }
  const owners = ({ changes, byUser }) => ({ process: pathsOf(changes), user: pathsOf(byUser) });

  for (const process of ['tests', 'command']) {
    it(`is the user's if their stash was popped during ${process}, and the rest is not`, async () => {
      const root = repoWithStash();
      const { measure } = await startRun(join(root, 'pkg'));

      const measured = await measure(process, () => {
        git(root, 'stash', 'pop');
        writeFiles(root, { 'pkg/b.js': 'formatted' });
      });

      assert.deepEqual(owners(measured), { process: ['b.js'], user: ['a.js', 'notes.txt'] });
    });
  }

  it("is the user's after a checkout or a stash during tests, and a command's own", async () => {
    const root = repoWith({ 'a.js': '1', 'b.js': '1' });
    writeFiles(root, { 'a.js': '2' });
    commitAll(root);
    const { measure } = await startRun(root);
    const stashAndCheckOut = (revision) => () => {
      git(root, 'stash');
      git(root, 'checkout', '-q', revision);
    };

    writeFiles(root, { 'b.js': 'mine' });
    const duringTests = await measure('tests', stashAndCheckOut('HEAD~'));
    writeFiles(root, { 'b.js': 'mine too' });
    const byCommand = await measure('command', stashAndCheckOut('-'));

    assert.deepEqual(owners(duringTests), { process: [], user: ['a.js', 'b.js'] });
    assert.deepEqual(owners(byCommand), { process: ['a.js', 'b.js'], user: [] });
  });
});

describe('a save in the editor while a command runs', () => {
  it('is the gap between two changes of the file', async () => {
    const root = tempFolder({ 'a.js': 'start' });
    const save = (before, after) => ({
      path: 'a.js',
      before: Buffer.from(before),
      after: Buffer.from(after),
    });
    const saves = [save('earlier', 'start'), save('first', 'saved'), save('saved', 'saved again')];
    const editor = { savedSince: () => ['a.js'], savesSince: async () => saves };
    const { workspace, measure } = await startRun(root, editor);

    const { changes } = await measure('command', () => writeFiles(root, { 'a.js': 'second' }));

    const versions = changes.flatMap(({ before, after }) => [before, after]);
    const texts = await Promise.all(versions.map(({ hash }) => workspace.load(hash)));
    assert.deepEqual(texts.map(String), ['start', 'first', 'saved again', 'second']);
  });
});

describe('a log that tests change', () => {
  it('is hidden from snapshots, and recorded run by run if it was there before', async () => {
    const root = tempFolder({ 'old.log': 'mine', 'test-results/manual.txt': 'mine too' });
    const { workspace, measure } = await startRun(root);

    const first = await measure('tests', () =>
      writeFiles(root, { 'old.log': '1', 'new.log': '1', 'test-results/manual.txt': null }),
    );
    const second = await measure('tests', () =>
      writeFiles(root, { 'old.log': '2', 'new.log': '2' }),
    );

    assert.deepEqual([first.changes, second.changes, second.snapshot], [[], [], first.start]);
    await workspace.restore(reversed(second.leftovers), 0);
    await workspace.restore(reversed(first.leftovers), 0);
    const texts = ['old.log', 'test-results/manual.txt', 'new.log'].map((p) => textAt(root, p));
    assert.deepEqual(texts, ['mine', 'mine too', '2']);
  });
});
