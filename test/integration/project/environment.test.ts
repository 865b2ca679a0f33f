import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bumpedDependencies, readEnvironment } from '../../../src/core/project/environment';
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

  it('sees what is installed above a package of a monorepo', async () => {
    const root = join(project(), 'packages/inner');
    mkdirSync(root, { recursive: true });
    writeFiles(root, { 'package.json': '{ "devDependencies": { "@a/b": "1" } }' });

    assert.deepEqual((await readEnvironment(root)).versions, { '@a/b': '1.0.0' });
  });
});

describe('bumpedDependencies', () => {
  const manifests = {
    'a/package.json': (v) =>
      JSON.stringify({
        dependencies: { dep: v, same: '1', [`new${v}`]: '1', own: `workspace:${v}` },
        devDependencies: { tool: v },
      }),
    'pyproject.toml': (v) =>
      `[project]\ndependencies = [\n  "Dep[extra] >= ${v}",\n  "same",\n]\n[dependency-groups]\ndev = ["tool==${v}"]\n`,
    'poetry/pyproject.toml': (v) =>
      `[tool.poetry.dependencies]\npython = "^3.${v}"\ndep = { version = "^${v}" }\n`,
    'requirements.txt': (v) => `-r other.txt\r\ndep==${v}\r\nsame==1 # since ${v}\r\n`,
    'setup.cfg': (v) => `[options]\ninstall_requires =\n  dep>=${v}\n  same\n`,
    'setup.py': (v) => `setup(version="${v}", install_requires=["same[a]", 'dep>=${v}'])`,
  };
  for (const [path, manifest] of Object.entries(manifests)) {
    it(`names only run-time dependencies whose version changed in ${path}`, () => {
      assert.deepEqual(bumpedDependencies(path, manifest('1'), manifest('2')), ['dep']);
    });
  }

  it('finds none in a new or broken manifest, or where each copy fetches its own', () => {
    assert.deepEqual(bumpedDependencies('package.json', null, '{"dependencies":{"a":"1"}}'), []);
    assert.deepEqual(bumpedDependencies('package.json', '{', '[]'), []);
    assert.deepEqual(
      bumpedDependencies('Cargo.toml', '[dependencies]\na = "1"', '[dependencies]\na = "2"'),
      [],
    );
  });
});
