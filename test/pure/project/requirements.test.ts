import assert from 'node:assert/strict';
import { changedDependenciesIn, requirementsIn } from '../../../src/core/project';

describe('changedDependenciesIn', () => {
  const bumpedIn = async (path, before, after) =>
    (await changedDependenciesIn(path, { before, after })).bumped;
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
    'inline/pyproject.toml': (v) => `project = { dependencies = ["""dep>=${v}"""] }\n`,
    'table/pyproject.toml': (v) => `[tool.poetry.dependencies.dep]\nversion = "^${v}"\n`,
    Pipfile: (v) => `[packages]\ndep = "==${v}"\n[dev-packages]\ntool = "==${v}"\n`,
    'commented/setup.py': (v) =>
      `# install_requires=["old==${v}"]\nsetup(install_requires=[\n  # it's [new]\n  "dep>=${v}"])`,
    'requirements.txt': (v) => `-r other.txt\r\ndep==${v}\r\nsame==1 # since ${v}\r\n`,
    'setup.cfg': (v) => `[options]\ninstall_requires =\n  dep>=${v}\n  same\n`,
    'setup.py': (v) => `setup(version="${v}", install_requires=["same[a]", 'dep>=${v}'])`,
  };
  for (const [path, manifest] of Object.entries(manifests)) {
    it(`names only run-time dependencies whose version changed in ${path}`, async () => {
      assert.deepEqual(await bumpedIn(path, manifest('1'), manifest('2')), ['dep']);
    });
  }

  it('finds none in a new or broken manifest, or where each copy fetches its own', async () => {
    assert.deepEqual(await bumpedIn('package.json', null, '{"dependencies":{"a":"1"}}'), []);
    assert.deepEqual(await bumpedIn('package.json', '{', '[]'), []);
    assert.deepEqual(
      await bumpedIn('Cargo.toml', '[dependencies]\na = "1"', '[dependencies]\na = "2"'),
      [],
    );
  });
});

describe('requirementsIn', () => {
  const namesIn = async (text) => [...(await requirementsIn('pyproject.toml', text, 'all')).keys()];

  it('adds what tests and tools need, and no other extra', async () => {
    const text = `[project.optional-dependencies]
test = ["a"]
plots = ["unwanted"]
[dependency-groups]
dev = ["b", { include-group = "unwanted" }]
[tool.poetry.dev-dependencies]
c = "*"
[tool.poetry.group.lint.dependencies]
d = "*"
[tool.uv]
dev-dependencies = ["e"]
[tool.pdm.dev-dependencies]
test = ["f"]`;

    assert.deepEqual(await namesIn(text), ['a', 'b', 'c', 'd', 'e', 'f']);
  });

  it('finds none in text that is not TOML, or has values of the wrong type', async () => {
    assert.deepEqual(await namesIn('[project\ndependencies = ["a"]'), []);
    assert.deepEqual(await namesIn('project = 3\ntool = { poetry = [] }'), []);
  });
});
