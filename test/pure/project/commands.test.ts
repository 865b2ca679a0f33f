import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { findTestCommand, harnessFiles } from '../../../src/core/runners';
import { expandCommand } from '../../../src/core/project/commands/stages';
import { tempFolder } from '../../support/folders';

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

describe('findTestCommand', () => {
  const { PATH } = process.env;
  before(() => {
    const programs = tempFolder({ pnpm: '', 'pnpm.cmd': '' });
    chmodSync(join(programs, 'pnpm'), 0o755);
    process.env.PATH = programs;
  });
  after(() => (process.env.PATH = PATH));

  const cases = {
    'a test script, with a BOM and CRLF': [
      { 'package.json': '\uFEFF{\r\n"scripts": { "test": "mocha" }\r\n}\r\n' },
      'npm test',
    ],
    'requirements that PowerShell wrote as UTF-16': [
      { 'requirements.txt': Buffer.from('\uFEFFpytest==8.0.0\r\n', 'utf16le') },
      `${process.platform === 'win32' ? 'python' : 'python3'} -m pytest`,
    ],
    "pnpm's lockfile": [
      { 'package.json': manifest({ test: 'vitest' }), 'pnpm-lock.yaml': '' },
      'pnpm test',
    ],
    'the packageManager field': [
      { 'package.json': manifest({ test: 'jest' }, { packageManager: 'pnpm@9.1.0' }) },
      'pnpm test',
    ],
    'the lockfile of a manager that is not installed': [
      { 'package.json': manifest({ test: 'jest' }), 'yarn.lock': '' },
      'npm test',
    ],
    'a unit script alone': [
      { 'package.json': manifest({ 'test:unit': 'vitest' }) },
      'npm run test:unit',
    ],
    'a runner with no script': [
      { 'package.json': manifest({}, { devDependencies: { vitest: '3' } }) },
      'npx vitest run',
    ],
    workspaces: [
      {
        'package.json': manifest({}, { workspaces: ['packages/*'] }),
        'packages/a/package.json': manifest({ test: 'jest' }),
      },
      'npm test --workspaces --if-present',
    ],
    'a Makefile': [{ Makefile: '.PHONY: test\r\nlint test: build\r\n\tmocha\r\n' }, 'make test'],
    'a Makefile that only starts pytest, through a manager that is not installed': [
      { Makefile: 'test:\n\tuv run --python 3.13 pytest tests/\n', 'pytest.ini': '' },
      `${process.platform === 'win32' ? 'python' : 'python3'} -m pytest`,
    ],
    'a Makefile that does more through such a manager': [
      { Makefile: 'test:\n\tuv run pytest\n\tuv run mypy\n', 'pytest.ini': '' },
      'make test',
    ],
    "npm's placeholder": [
      { 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) },
      undefined,
    ],
    'a manifest that is not JSON': [{ 'package.json': '{ "scripts": ' }, undefined],
    'scripts of the wrong type': [
      { 'package.json': '{ "scripts": { "test": 3 }, "workspaces": 4 }' },
      undefined,
    ],
  };
  for (const [what, [files, command]] of Object.entries(cases)) {
    it(`finds ${command ?? 'nothing'} from ${what}`, async () =>
      assert.equal((await findTestCommand(tempFolder(files)))?.command, command));
  }
});

describe('expandCommand', () => {
  const root = tempFolder({
    'package.json': manifest(
      {
        pretest: 'tsc',
        test: 'npm run -s unit -- --ci && yarn jest e2e',
        unit: 'cross-env A=1 c8 -r text mocha',
        all: 'run-s check:*',
        'check:a': 'tape a',
        'check:b': 'tap b',
        loop: 'npm run loop',
      },
      { workspaces: ['packages/**', '!packages/old'] },
    ),
    'packages/a/package.json': manifest({ test: 'jest' }, { name: '@x/a' }),
    'packages/deep/b/package.json': manifest({ test: 'vitest run' }),
    'packages/old/package.json': manifest({ test: 'mocha' }),
    Makefile:
      'BIN := ./node_modules/.bin\nR ?= dot\nbuild:\n\t@tsc\ntest: build\n\t-$(BIN)/mocha \\\n\t  -R $(R)\n\t$(MAKE) more\nmore: ; go test ./...\n',
    'run.sh': '#!/usr/bin/env bash\nset -e\nif [ -n "$A" ]; then\n  pytest -q\nfi\n',
  });
  const cases = {
    'npm test': ['tsc', 'mocha --ci', 'jest e2e'],
    'npm run all': ['tape a', 'tap b'],
    'npm test --workspaces --if-present': ['packages/a: jest', 'packages/deep/b: vitest run'],
    'pnpm --filter @x/a test --ci': ['packages/a: jest --ci'],
    'yarn workspace @x/a test': ['packages/a: jest'],
    'cd packages/a && npm t': ['cd packages/a', 'packages/a: jest'],
    'make test R=spec': ['tsc', 'mocha -R spec', 'go test ./...'],
    './run.sh': ['set -e?', '[ -n $A ]?', 'pytest -q?'],
    "sh -c 'npx -y jest@29 || uv run --with x python -m pytest'": ['jest', 'python -m pytest?'],
    'node --expose-gc node_modules/jest/bin/jest.js -i 2>&1': ['jest -i'],
    'npm run loop': ['npm run loop'],
  };
  for (const [command, expected] of Object.entries(cases)) {
    it(`sees what ${command} starts`, async () => {
      const { stages } = await expandCommand(root, command);

      assert.deepEqual(
        stages.map(
          ({ folder, program, args, optional }) =>
            `${folder && `${folder}: `}${[program, ...args].join(' ')}${optional ? '?' : ''}`,
        ),
        expected,
      );
    });
  }

  it("reads the packages of pnpm's workspace file in any YAML style", async () => {
    const monorepo = tempFolder({
      'package.json': '{}',
      'pnpm-workspace.yaml': 'packages: ["apps/*", "!apps/old"]\n',
      'apps/a/package.json': manifest({ test: 'jest' }),
      'apps/old/package.json': manifest({ test: 'mocha' }),
    });

    const { stages } = await expandCommand(monorepo, 'pnpm -r test');

    assert.deepEqual(
      stages.map(({ folder }) => folder),
      ['apps/a'],
    );
  });

  it('finds the packages of a workspace whose pattern is one character', async () => {
    const monorepo = tempFolder({
      'package.json': manifest({}, { workspaces: ['*', '!', '.', ''] }),
      'a/package.json': manifest({ test: 'jest' }),
    });

    const { stages } = await expandCommand(monorepo, 'npm test --workspaces');

    assert.deepEqual(
      stages.map(({ folder, program }) => [folder, program]),
      [['a', 'jest']],
    );
  });
});

describe('harnessFiles', () => {
  const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

  it('lists scripts, configuration and set-up files, and not what builds the product', async () => {
    const root = tempFolder({
      'package.json': manifest(
        {
          pretest: 'node scripts/build.js',
          test: 'make unit && jest && vitest run && node tools/check-all.js',
        },
        { jest: { setupFiles: ['<rootDir>/boot/jest'] } },
      ),
      Makefile: 'unit:\n\tsh tools/unit.sh\n',
      'tools/unit.sh': 'mocha -r ./boot/first.js --require=chai/register test/\n',
      '.mocharc.yml': 'file:\n  - boot/second.js\nspec: src/index.js\n',
      'vite.config.ts': "export default { test: { setupFiles: ['./boot/vitest.ts'] } };",
      ...empty(
        'scripts/build.js',
        'tools/check-all.js',
        'boot/first.js',
        'boot/second.js',
        'boot/jest.js',
        'boot/vitest.ts',
        'src/index.js',
      ),
    });

    assert.deepEqual(await harnessFiles(root, 'npm test'), [
      '.mocharc.yml',
      'Makefile',
      'boot/first.js',
      'boot/jest.js',
      'boot/second.js',
      'boot/vitest.ts',
      'tools/check-all.js',
      'tools/unit.sh',
      'vite.config.ts',
    ]);
  });

  it('leaves test files to their own role', async () => {
    const root = tempFolder(empty('test/a.js', 'test.js'));

    assert.deepEqual(await harnessFiles(root, 'node --test test/a.js && node test.js'), []);
  });
});
