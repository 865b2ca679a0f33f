import assert from 'node:assert/strict';
import { chmodSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { checkOf, Project } from '../../support/project';
import { blocked, write } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const read = (path) => call('read_file', { path });
const search = (path) => call('search', { pattern: 'needle', path });

function projectIn(folder, files) {
  const project = new Project(files, { git: false });
  const top = realpathSync(project.root);
  project.root = join(top, folder);
  project.options = { testCommand: null };
  return { project, top };
}
const resultsOf = async (project, calls, options = {}) =>
  (await project.fix([calls, blocked], options)).requests[1].results;

describe('packages that are installed outside the workspace', () => {
  it('can be read where they are hoisted, and nothing beside them can', async () => {
    const { project, top } = projectIn('app', {
      'package.json': '{}',
      'app/package.json': '{}',
      'other/private.js': 'needle\n',
      'node_modules/dep/lib/a.js': 'needle\n',
      'node_modules/dep/.env': 'needle\n',
    });
    symlinkSync('../other', join(top, 'node_modules/other'));
    const file = join(top, 'node_modules/dep/lib/a.js');

    const [found, listed, shown, missing, ...refused] = await resultsOf(project, [
      search('node_modules/dep'),
      call('list_files', { glob: '../node_modules/dep/**/*.js' }),
      read(file),
      read('../node_modules/dep/b.js'),
      read('../node_modules/other/private.js'),
      search('../other'),
      search('node_modules/other'),
      write(file, 'changed'),
    ]);

    assert.equal(found, `${file}:1: needle\n[1 matching line in 1 file.]`);
    assert.equal(listed, file);
    assert.match(shown, /1→needle/);
    assert.match(missing, /not found/);
    for (const result of refused) assert.match(result, /outside the workspace/);
  });

  it('are not opened by a link that only has the name of a store', async () => {
    const { project, top } = projectIn('app', { 'app/a.js': '', 'other/private.js': 'needle\n' });
    symlinkSync('../other', join(top, 'app/node_modules'));

    const [result] = await resultsOf(project, [read('node_modules/private.js')]);

    assert.match(result, /outside the workspace/);
  });

  describe('in a cache that all projects share', () => {
    const { GOMODCACHE, CARGO_HOME } = process.env;
    afterEach(() => {
      for (const [name, value] of Object.entries({ GOMODCACHE, CARGO_HOME })) {
        if (value === undefined) Reflect.deleteProperty(process.env, name);
        else process.env[name] = value;
      }
    });

    it('are only those that the project names', async () => {
      const used = ['go/example.com/!big/dep@v1.2.0', 'registry/src/index/dep-1.2.0'];
      const foreign = ['go/example.com/private@v1.0.0', 'registry/src/index/private-1.0.0'];
      const files = [...used, ...foreign].map((folder) => [`${folder}/a`, 'needle\n']);
      const cache = realpathSync(tempFolder(Object.fromEntries(files)));
      Object.assign(process.env, { GOMODCACHE: join(cache, 'go'), CARGO_HOME: cache });
      const { project } = projectIn('', {
        'go.mod':
          'module shop\r\n\r\nrequire (\r\n\texample.com/Big/dep v1.2.0 // indirect\r\n)\r\n',
        'Cargo.lock': '[[package]]\nname = "dep"\nversion = "1.2.0"\n',
      });

      const calls = [...used, 'go/example.com/!big/dep', ...foreign].map((folder) =>
        search(join(cache, folder)),
      );
      const results = await resultsOf(project, calls);

      for (const result of results.slice(0, 3)) assert.match(result, /a:1: needle/);
      assert.match(results[3], /not within a package[^]*dep@v1\.2\.0/);
      assert.match(results[4], /not within a package[^]*dep-1\.2\.0/);
    });
  });
});

describe('a check', () => {
  it("finds a program that only the project has, and prefers the user's own", async () => {
    const { project } = projectIn('', {
      '.venv/pyvenv.cfg': '',
      '.venv/bin/only-here': '#!/bin/sh\nexit 0\n',
      '.venv/bin/node': '#!/bin/sh\nexit 1\n',
    });
    for (const name of ['only-here', 'node'])
      chmodSync(join(project.root, '.venv/bin', name), 0o755);
    const command = 'only-here && node -v';
    const finish = call('finish', { status: 'done', summary: 'Done.' });

    const run = await project.fix(
      [[call('run_command', { command }), write('a.js', 'a();\n')], finish, blocked],
      { extraChecks: [command] },
    );

    assert.match(run.requests[1].results[0], /^Exit status 0/);
    assert.equal(checkOf(run, `check:${command}`).status, 'pass');
  });
});
