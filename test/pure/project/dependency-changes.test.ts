import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { changesOnlyDependencies, findMismatches } from '../../../src/core/project';
import { lockedIn } from '../../../src/core/project/dependencies/lockfiles';
import { meetsSpecifier } from '../../../src/core/project/dependencies/python-versions';
import { tempFolder } from '../../support/folders';

const json = (value) => JSON.stringify(value);
const npmLock = (version) => json({ packages: { '': {}, 'node_modules/left': { version } } });
const needing = (range) => json({ dependencies: range ? { left: range } : {} });

describe('a changed manifest', () => {
  for (const [expected, path, before, after] of [
    [true, 'package.json', '{"name":"a"}', '{"name":"a",\r\n"pnpm":{"overrides":{"b":"1"}}}'],
    [false, 'package.json', '{"main":"a"}', '{"main":"b","dependencies":{"b":"1"}}'],
    [false, 'package.json', '{', '{ '],
    [false, 'package.json', null, '{}'],
    [true, 'Cargo.toml', '[package]', '[package]\n[target.x.dependencies]\nb = "1"'],
    [false, 'Cargo.toml', '[package]', '[package]\n[features]\ndefault = ["b"]'],
    [true, 'pyproject.toml', '[project]\ndependencies = []', '[project]\ndependencies = ["b"]'],
    [true, 'go.mod', 'module a\n', 'module a\n\nrequire (\n\tb v1.0.0 // indirect\n)\n'],
    [false, 'go.mod', 'module a\ngo 1.21\n', 'module a\ngo 1.22\n'],
    [true, 'pom.xml', '<project><a/></project>', '<project><a/><dependencies/></project>'],
    [true, 'yarn.lock', null, ''],
  ] as const) {
    it(`is ${expected ? 'only' : 'more than'} dependencies: ${path} ${json(after)}`, async () => {
      assert.equal(await changesOnlyDependencies(path, { before, after }), expected);
    });
  }
});

describe('a lockfile', () => {
  for (const [path, text] of [
    [
      'package-lock.json',
      json({ packages: { 'node_modules/x/node_modules/@a/b': { version: '1.2.3' } } }),
    ],
    ['package-lock.json', json({ dependencies: { '@a/b': { version: '1.2.3' } } })],
    ['pnpm-lock.yaml', "packages:\n  '@a/b@1.2.3': {}\n"],
    ['pnpm-lock.yaml', 'packages:\n  /@a/b@1.2.3(c@2.0.0): {}\n'],
    ['yarn.lock', '# yarn\r\n\r\n"@a/b@^1.0.0", "@a/b@^1.2.0":\r\n  version "1.2.3"\r\n'],
    ['yarn.lock', '__metadata:\n  version: 8\n\n"@a/b@npm:^1.0.0":\n  version: 1.2.3\n'],
  ]) {
    it(`gives the versions in ${json(text)}`, async () => {
      assert.deepEqual(await lockedIn(path, text), new Map([['@a/b', new Set(['1.2.3'])]]));
    });
  }
});

describe("Python's specifiers", () => {
  it('hold for the versions that they name, and for no other', () => {
    const met = ['', '==2.4', '==2.*', '>=2,<3', '~=2.1', '=^2.1', '=~2.4', '=2.4.0', '=*'];
    const unmet = ['==2.4.1', '!=2.*', '>2.4', '>=2,<2.4', '~=2.1.0', '=^1.0', '>=2.10'];

    assert.deepEqual(
      [...met, ...unmet].filter((each) => meetsSpecifier('2.4.0', each)),
      met,
    );
  });
});

describe('what is installed', () => {
  const installed = { 'node_modules/left/package.json': json({ version: '1.0.0' }) };
  const lockedToo = { ...installed, 'package-lock.json': npmLock('1.0.0') };
  const lockedOtherwise = { ...installed, 'package-lock.json': npmLock('0.9.0') };
  for (const [name, files, path, before, after, count] of [
    [
      'agrees with a range that it meets',
      lockedToo,
      'package.json',
      needing('0.9'),
      needing('^1'),
      0,
    ],
    ['differs from a bump', installed, 'package.json', needing('^1'), needing('^2'), 1],
    ['lacks a new package', {}, 'package.json', needing(), needing('^1'), 1],
    ['still has a removed package', installed, 'package.json', needing('^1'), needing(), 1],
    [
      'may keep a removed package that is locked',
      lockedToo,
      'package.json',
      needing('^1'),
      needing(),
      0,
    ],
    [
      'differs from a forgotten lockfile',
      lockedOtherwise,
      'package.json',
      needing('0.9'),
      needing('1'),
      1,
    ],
    [
      'agrees with a lockfile',
      installed,
      'package-lock.json',
      npmLock('0.9.0'),
      npmLock('1.0.0'),
      0,
    ],
    [
      'differs from a lockfile',
      installed,
      'package-lock.json',
      npmLock('1.0.0'),
      npmLock('1.1.0'),
      1,
    ],
    ['is unknown where nothing is', {}, 'package-lock.json', npmLock('1.0.0'), npmLock('1.1.0'), 1],
    ['is fetched by Cargo', {}, 'Cargo.lock', '', '[[package]]', 0],
  ] as const) {
    it(name, async () => {
      const list = { path, before, after, hasChangedLockfile: false };

      assert.equal((await findMismatches(tempFolder(files), list)).length, count);
    });
  }
});

describe('a change of dependencies', () => {
  const SITE = process.platform === 'win32' ? 'Lib/site-packages' : 'lib/python3.11/site-packages';
  const venv = (folder) => ({
    [`${folder}/pyvenv.cfg`]: '',
    [`${folder}/${SITE}/left-1.0.dist-info/METADATA`]: '',
    [`${folder}/${SITE}/own-1.0.dist-info/direct_url.json`]: '{"dir_info": {"editable": true}}',
  });
  const files = { ...venv('.venv'), 'node_modules/left/package.json': json({ version: '1.0.0' }) };
  const poetry = (value) => `[tool.poetry.dependencies]\nleft = ${value}\n`;
  const optional = (name, range) => json({ optionalDependencies: { [name]: range } });
  const overriding = (range) => json({ overrides: { left: range } });
  const forNewPython = (version) => `left==${version} ; python_version >= "3.9"`;
  const fromGit = (tag) => `git+https://example.org/a/left.git@${tag}`;

  /** The names that differ, and "unknown" where nothing could be compared. */
  async function mismatches(root, path, before, after, hasChangedLockfile = false) {
    const found = await findMismatches(root, { path, before, after, hasChangedLockfile });
    return found.map(({ name }) => name ?? 'unknown');
  }

  for (const [expected, path, before, after] of [
    [[], 'pyproject.toml', '', poetry('{ version = "^1.0", extras = ["http2"] }')],
    [[], 'pyproject.toml', '', poetry('{ version = "^1.0", python = ">=3.9" }')],
    [
      [],
      'pyproject.toml',
      '',
      poetry('[{ version = "1.0", python = "^3.9" }, { version = "0.9", python = "<3.9" }]'),
    ],
    [['left'], 'pyproject.toml', '', poetry('{ version = "^2.0", extras = ["a"] }')],
    [[], 'requirements.txt', '', 'left==1.0 --hash=sha256:3f'],
    [[], 'requirements.txt', '', 'own>=1'],
    [['own'], 'requirements.txt', '', 'own>=2'],
    [[], 'requirements.txt', 'left==1.0', forNewPython('1.0')],
    [[], 'requirements.txt', '', 'absent==1.0 ; sys_platform == "win32"'],
    [['left'], 'requirements.txt', forNewPython('1.0'), forNewPython('2.0')],
    [['left'], 'requirements.txt', 'left==1.0 # a; b', 'left==2.0 # a; b'],
    [[], 'requirements.txt', '', fromGit('v1')],
    [[], 'requirements.txt', '', '-e git+https://example.org/a/b.git@v1#egg=left'],
    [['unknown'], 'requirements.txt', fromGit('v1'), fromGit('v2')],
    [['left'], 'package.json', optional('left', '^1'), optional('left', '^2')],
    [[], 'package.json', '{}', optional('absent', '^2')],
    [['unknown'], 'package.json', needing('github:a/left#v1'), needing('github:a/left#v2')],
    [['unknown'], 'package.json', overriding('1'), overriding('2')],
    [['unknown'], 'pnpm-workspace.yaml', 'catalog: { left: 1 }', 'catalog: { left: 2 }'],
    [['unknown'], 'pyproject.toml', '', 'tool.uv.override-dependencies = ["left==2"]'],
  ] as const) {
    it(`finds ${json(expected)} when ${path} becomes ${json(after)}`, async () => {
      assert.deepEqual(await mismatches(tempFolder(files), path, before, after), expected);
    });
  }

  it('leaves what names no version to the lockfile that changed with it', async () => {
    const [before, after] = [overriding('1'), overriding('2')];

    assert.deepEqual(await mismatches(tempFolder(files), 'package.json', before, after, true), []);
  });

  it('takes a package of the same monorepo as installed', async () => {
    const root = tempFolder({
      'package-lock.json': json({ packages: { 'node_modules/left': { link: true } } }),
      'packages/left/package.json': '{}',
      'node_modules/.package-lock.json': '{}',
    });
    symlinkSync(join(root, 'packages/left'), join(root, 'node_modules/left'), 'junction');

    assert.deepEqual(await mismatches(root, 'packages/a/package.json', '{}', needing('*')), []);
  });

  it('goes by the virtual environment of the folder that holds the file', async () => {
    const root = tempFolder(venv('backend/.venv'));
    const path = 'backend/requirements/base.txt';

    assert.deepEqual(await mismatches(root, path, '', 'left==1.0'), []);
    assert.deepEqual(await mismatches(root, path, 'left==1.0', ''), ['left']);
  });

  it('takes no lockfile from above the repository', async () => {
    const home = tempFolder({
      'package-lock.json': json({ packages: {} }),
      'app/.git/HEAD': '',
      'app/node_modules/left/package.json': json({ version: '1.0.0' }),
    });

    assert.deepEqual(await mismatches(join(home, 'app'), 'package.json', '{}', needing('^1')), []);
  });
});
