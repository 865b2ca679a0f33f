import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../support/project';
import { blocked, write } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const move = (path, newPath) => call('move_file', { path, new_path: newPath });
const remove = (path) => call('delete_file', { path });

function projectWith(files) {
  const project = new Project(files, { git: false });
  project.options = { testCommand: null };
  return project;
}
const resultsOf = async (project, calls, options = {}) =>
  (await project.fix([calls, blocked], options)).requests[1].results;

describe('search', () => {
  it('narrows by path and glob, and enters an installed package only when asked', async () => {
    const store = 'node_modules/.pnpm/dep/lib';
    const names = ['src/a.js', 'src/util/b.js', 'c.ts', `${store}/d.js`, `${store}/.env`];
    const project = projectWith({
      '.gitignore': 'node_modules\n',
      ...Object.fromEntries(names.map((name) => [name, 'needle\n'])),
    });
    symlinkSync('.pnpm/dep', join(project.root, 'node_modules/dep'));
    symlinkSync('../../../src', join(project.root, 'node_modules/.pnpm/dep/link'));
    const cases = [
      [{}, 'c.ts src/a.js src/util/b.js'],
      [{ glob: '*.js' }, 'src/a.js src/util/b.js'],
      [{ path: 'src', glob: 'util/*' }, 'src/util/b.js'],
      [{ path: 'src', glob: '!util/*' }, 'src/a.js'],
      [{ path: 'node_modules/dep' }, `${store}/d.js`],
      [{ glob: 'node_modules/dep/**/*.js' }, `${store}/d.js`],
    ] as const;

    const results = await resultsOf(project, [
      ...cases.map(([narrowing]) => call('search', { pattern: 'needle', ...narrowing })),
      call('search', { pattern: 'needle', path: 'src/b.js' }),
    ]);

    assert.match(results.pop(), /not found[^]*src\/util\/b\.js/);
    assert.deepEqual(
      results.map((result) => result.match(/^\S+(?=:1:)/gm).join(' ')),
      cases.map(([, files]) => files),
    );
  });
});

describe('edit_file', () => {
  it('counts the places of replace_all', async () => {
    const edit = call('edit_file', { path: 'f', old_text: 'a', new_text: 'b', replace_all: true });

    assert.match((await resultsOf(projectWith({ f: 'a a\na\n' }), [edit]))[0], /in 3 places/);
  });
});

describe('move_file', () => {
  it('keeps bytes, permissions and links with no approval, through undo and redo', async () => {
    const bytes = Buffer.from([0, 0xff, 13, 10]);
    const project = projectWith({ 'old/a.bin': bytes });
    const at = (path) => join(project.root, path);
    const stateOf = (path) =>
      existsSync(at(path)) && [readFileSync(at(path)), statSync(at(path)).mode];
    chmodSync(at('old/a.bin'), 0o700);
    symlinkSync('old', at('link'));
    const original = stateOf('old/a.bin');

    const calls = [move('old/a.bin', 'new/b.bin'), move('link', 'link2')];
    const { session, requests } = await project.fix([calls, blocked]);
    assert.equal(requests[1].results[0], 'Moved old/a.bin to new/b.bin.');
    assert.deepEqual([stateOf('old/a.bin'), stateOf('new/b.bin')], [false, original]);
    assert.equal(readlinkSync(at('link2')), 'old');

    await session.undo();
    assert.deepEqual([stateOf('old/a.bin'), stateOf('new/b.bin')], [original, false]);
    assert.equal(readlinkSync(at('link')), 'old');
    await session.redo();
    assert.deepEqual([stateOf('old/a.bin'), stateOf('new/b.bin')], [false, original]);
  });

  it('replaces nothing, and is no way round an approval', async () => {
    const project = projectWith({ 'src/a': 'a', 'src/b': 'b', 'src/.env': 'x', 'docs/c': 'c' });
    const cases = [
      [move('src/a', 'src/b'), /exists already/],
      [move('src/absent', 'src/d'), /not found/],
      [move('src/a', 'docs/a'), /^Denied.*outside the scope/],
      [move('docs/c', 'src/c'), /^Denied.*outside the scope/],
      [move('src/.env', 'src/plain'), /^Denied.*secrets/],
      [move('src/a', 'src/e'), /^Moved/],
      [move('src/e', 'src/f'), /^Moved/],
      [remove('src/f'), /^Denied/],
      [write('src/draft', 'd'), /^Created/],
      [move('src/draft', 'src/g'), /^Moved/],
      [remove('src/g'), /^Deleted/],
      [move('src/b', 'src/g'), /^Moved/],
      [remove('src/g'), /^Denied/],
    ] as const;

    const calls = cases.map(([step]) => step);
    const results = await resultsOf(project, calls, { scope: ['src/**'] });

    for (const [index, [, says]] of cases.entries()) assert.match(results[index], says);
  });
});
