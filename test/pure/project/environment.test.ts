import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readEnvironment } from '../../../src/core/project/environment';
import { tempFolder, writeFiles } from '../../support/folders';

const SITE =
  process.platform === 'win32' ? '.venv/Lib/site-packages' : '.venv/lib/python3.11/site-packages';
const project = () =>
  tempFolder({
    'package.json': '\uFEFF{ "dependencies": { "@a/b": "^1", "own": "*", "absent": "1" } }',
    'node_modules/@a/b/package.json': '{ "version": "1.0.0" }',
    '.venv/pyvenv.cfg': '',
    [`${SITE}/Py_Dep-2.0.dist-info/METADATA`]: '',
    [`${SITE}/mine-0.1.dist-info/direct_url.json`]: '{"dir_info": {"editable": true}}',
  });

describe('readEnvironment', () => {
  it("lists installed dependencies, but not the project's own packages", async () => {
    const root = project();
    writeFiles(root, { 'packages/own/package.json': '{ "version": "3.0.0" }' });
    symlinkSync(join(root, 'packages/own'), join(root, 'node_modules/own'), 'junction');

    assert.deepEqual((await readEnvironment(root)).versions, { '@a/b': '1.0.0', 'py-dep': '2.0' });
  });

  it('keeps its key when tests write caches or the manifest is edited', async () => {
    const root = project();
    const { key } = await readEnvironment(root);
    writeFiles(root, {
      'node_modules/.cache/a': '',
      [`${SITE}/__pycache__/a.pyc`]: '',
      'package.json': '{}',
    });

    assert.equal((await readEnvironment(root)).key, key);
  });

  for (const file of [
    'node_modules/@a/b/package.json',
    'node_modules/new/package.json',
    'node_modules/.package-lock.json',
    `${SITE}/six-1.0.dist-info/METADATA`,
  ]) {
    it(`changes its key when an install writes ${file}`, async () => {
      const root = project();
      const { key } = await readEnvironment(root);
      writeFiles(root, { [file]: '{ "version": "1.10.0" }' });

      assert.notEqual((await readEnvironment(root)).key, key);
    });
  }

  it("changes its key when a folder's own virtual environment gets a package", async () => {
    const root = tempFolder({ 'backend/pyproject.toml': '', 'backend/.venv/pyvenv.cfg': '' });
    const files = { manifests: [join(root, 'backend/pyproject.toml')] };
    const { key } = await readEnvironment(root, files);
    writeFiles(root, { [`backend/${SITE}/six-1.0.dist-info/METADATA`]: '' });

    assert.notEqual((await readEnvironment(root, files)).key, key);
  });

  it('sees what is installed above a package of a monorepo', async () => {
    const root = join(project(), 'packages/inner');
    mkdirSync(root, { recursive: true });
    writeFiles(root, { 'package.json': '{ "devDependencies": { "@a/b": "1" } }' });

    assert.deepEqual((await readEnvironment(root)).versions, { '@a/b': '1.0.0' });
  });
});
