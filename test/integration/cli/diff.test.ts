import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gitPatch } from '../../../src/core/edits/git-patch';
import { tempRepo, writeFiles } from '../../support/folders';
import { Project } from '../../support/project';
import { blocked } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const git = (cwd, args, input = undefined) =>
  execFileSync('git', args, { cwd, input, stdio: 'pipe' });

function sidesIn(folder) {
  const sideOf = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return { mode: 'link', bytes: Buffer.from(readlinkSync(path)) };
    return { mode: stats.mode & 0o100 ? 'executable' : 'file', bytes: readFileSync(path) };
  };
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(names.map((name) => [name, sideOf(join(folder, name))]));
}

describe("a run's patch", () => {
  it('carries every kind of file through git apply, both ways', async function () {
    if (process.platform === 'win32') this.skip();
    const root = tempRepo({
      crlf: '\ufeffa\r\nb\r\n',
      unended: 'a',
      gone: 'a\n',
      'gone empty': '',
      script: 'a\n',
      linked: 'a\n',
      image: randomBytes(300),
      latin: Buffer.from('caf\xe9\n', 'latin1'),
    });
    const before = sidesIn(root);
    writeFiles(root, {
      crlf: '\ufeffa\r\nc\r\n',
      unended: 'b',
      empty: '',
      'with space é.txt': '--- a\n',
      'q"uo\\te\n': 'a\n',
      image: Buffer.concat([Buffer.alloc(1), randomBytes(1000)]),
      latin: Buffer.from('th\xe9\n', 'latin1'),
    });
    for (const name of ['gone', 'gone empty', 'linked']) rmSync(join(root, name));
    symlinkSync('script', join(root, 'linked'));
    chmodSync(join(root, 'script'), 0o755);
    const after = sidesIn(root);
    const patchOf = (name) => gitPatch(name, before[name] ?? null, after[name] ?? null);
    const patchFor = async (some) => (await Promise.all(some.map(patchOf))).join('');
    const names = Object.keys({ ...before, ...after });
    git(root, ['stash', '--include-untracked']);

    git(root, ['apply'], await patchFor(names));
    assert.deepEqual(sidesIn(root), after);

    const reversible = names.filter((name) => name !== 'linked');
    git(root, ['apply', '--reverse'], await patchFor(reversible));
    assert.deepEqual(sidesIn(root), { ...before, linked: after.linked });
  });

  it("holds none of the user's edits, in a subfolder too, and nothing once it is undone", async () => {
    const lines = Array.from({ length: 30 }, (_, index) => `line ${index}.\n`).join('');
    const project = new Project({ 'app/notes.txt': lines });
    project.root = join(project.root, 'app');
    const edit = (from, to) =>
      call('edit_file', { path: 'notes.txt', old_text: from, new_text: to });
    const byHand = (from, to) =>
      project.write({ 'notes.txt': project.read('notes.txt').replace(from, to) });
    const { session } = await project.fix(
      [
        edit('line 1.', 'first'),
        () => (byHand('line 15.', 'mine'), edit('line 28.', 'second')),
        blocked,
      ],
      { testCommand: null },
    );
    byHand('line 2.', 'mine, later');

    const { stdout } = await project.cli('diff');
    git(project.root, ['checkout', '.']);
    git(project.root, ['apply'], stdout);

    const expected = lines.replace('line 1.', 'first').replace('line 28.', 'second');
    assert.equal(project.read('notes.txt'), expected);
    await session.undo();
    assert.equal((await session.wholePatch()).patch, '');
  });
});
