import assert from 'node:assert/strict';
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
