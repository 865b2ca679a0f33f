import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { findAffected, findBuildCommand, readMonorepo } from '../../../src/core/project';
import { findTestCommand } from '../../../src/core/runners';
import { tempFolder } from '../../support/folders';

const json = JSON.stringify;
const VERSION = { hash: 'a', mode: 'file' } as const;
const edited = (path) => ({ path, before: VERSION, after: VERSION });

/** `web` depends on `app`, and `app` on `core`. `tool` stands alone. */
function monorepo(ofRoot = {}, scripts: object = { test: 'jest' }) {
  return tempFolder({
    'package.json': json({ workspaces: ['packages/*'], ...ofRoot }),
    'packages/app/package.json': json({ name: 'app', scripts, dependencies: { core: '*' } }),
    'packages/core/package.json': json({ name: 'core', scripts }),
    'packages/tool/package.json': json({ name: 'tool', scripts }),
    'packages/web/package.json': json({ name: 'web', devDependencies: { ui: 'file:../app' } }),
  });
}

async function affectedBy(changes, root, testCommand = 'npm test', printed = undefined) {
  const read = await readMonorepo({ root, testCommand, askTool: async () => printed });
  return findAffected(read, changes);
}

describe('in a monorepo', () => {
  const { PATH } = process.env;
  before(() => {
    const programs = tempFolder({ pnpm: '', 'pnpm.cmd': '' });
    chmodSync(join(programs, 'pnpm'), 0o755);
    process.env.PATH = programs;
  });
  after(() => (process.env.PATH = PATH));

  describe('the test command of a package', () => {
    const cases = {
      "its own script, under the root's manager": [
        { packageManager: 'pnpm@9' },
        'core',
        'pnpm test',
      ],
      "the root's runner, for its folder": [
        { scripts: { test: 'vitest run' } },
        'web',
        'npm --prefix ../.. test -- packages/web/',
      ],
      'a hoisted runner, where the root names paths of its own': [
        { scripts: { test: 'jest packages' }, devDependencies: { jest: '29' } },
        'web',
        'npx jest',
      ],
      "Node's runner": [{ scripts: { test: 'node --test packages' } }, 'web', 'node --test'],
      'nothing, in a folder that the root does not list': [
        { workspaces: ['other/*'], scripts: { test: 'jest' } },
        'web',
        undefined,
      ],
    };
    for (const [what, [ofRoot, name, command]] of Object.entries(cases)) {
      it(`is ${what}`, async () => {
        const found = await findTestCommand(join(monorepo(ofRoot), 'packages', name as string));
        assert.equal(found?.command, command);
      });
    }
  });

  describe('the build', () => {
    const cases = {
      "the root's script": [{ build: 'tsc -b', test: 'jest' }, {}, 'npm run build'],
      "the packages' scripts": [
        { test: 'jest' },
        { build: 'tsc' },
        'npm run build --workspaces --if-present',
      ],
      'none where the test command runs it': [
        { build: 'tsc -b', pretest: 'npm run build', test: 'jest' },
        {},
        undefined,
      ],
      'none without a script': [{ test: 'jest' }, {}, undefined],
    };
    for (const [what, [scripts, ofPackages, command]] of Object.entries(cases)) {
      it(`is ${what}`, async () => {
        const root = monorepo({ scripts }, ofPackages as object);
        assert.equal(await findBuildCommand(root, 'npm test'), command);
      });
    }
  });

  describe('the affected packages', () => {
    const inCore = [edited('packages/core/src/a.js')];
    const commands = {
      'npm test --workspaces --if-present':
        'npm test --if-present --workspace app --workspace core',
      'pnpm -r test': 'pnpm --filter app --filter core -r test',
      'yarn workspaces run test': 'yarn workspace app run test && yarn workspace core run test',
      'yarn workspaces foreach -A run test':
        'yarn workspaces foreach --include app --include core -A run test',
      'TZ=UTC turbo run test -- --ci':
        'TZ=UTC npx turbo run test --filter app --filter core -- --ci',
      'lerna run test': 'npx lerna run test --scope app --scope core',
    };
    for (const [test, command] of Object.entries(commands)) {
      it(`narrow ${test}`, async () => {
        const affected = await affectedBy(inCore, monorepo({ scripts: { test } }));
        assert.deepEqual(affected, { command, packages: ['app', 'core', 'web'] });
      });
    }

    it("keep the hooks of the root's script", async () => {
      const root = monorepo({ scripts: { pretest: 'tsc', test: 'pnpm -r test', posttest: 'xo' } });
      const { command } = await affectedBy([edited('packages/tool/a.js')], root);
      assert.equal(command, 'npm run pretest && pnpm --filter tool -r test && npm run posttest');
    });

    it('leave the other folders out where one runner serves all', async () => {
      const affected = await affectedBy(inCore, monorepo({ scripts: { test: 'vitest run' } }));
      assert.deepEqual(affected.skippedPackages, ['packages/tool']);
    });

    it('come from the graph of nx, where the tests go through it', async () => {
      const nodes = Object.fromEntries(
        ['app', 'core', 'tool'].map((name) => [name, { data: { root: `packages/${name}` } }]),
      );
      const graph = json({ graph: { nodes, dependencies: { tool: [{ target: 'core' }] } } });
      const { command } = await affectedBy(inCore, monorepo(), 'npx nx run-many -t test', graph);
      assert.equal(command, 'npx nx run-many -t test --projects core,tool');
    });

    const wholeSuite = {
      'a file in no package changed': ['pnpm -r test', 'tsconfig.json', /in no package/],
      'a manifest changed': ['pnpm -r test', 'packages/tool/package.json', /manifest/],
      'the graph cannot be read': ['nx run-many -t test', 'packages/tool/a.js', /not be read/],
      'the command has more stages': ['jest && eslint .', 'packages/tool/a.js', /be narrowed/],
      'the command selects packages': ['pnpm -F app test', 'packages/tool/a.js', /be narrowed/],
      'no affected package has tests': ['pnpm -r test', 'packages/web/a.js', /be narrowed/],
    };
    for (const [what, [test, path, reason]] of Object.entries(wholeSuite)) {
      it(`are not chosen where ${what}`, async () => {
        const affected = await affectedBy([edited(path)], monorepo({ scripts: { test } }));
        assert.deepEqual(Object.keys(affected), ['reason']);
        assert.match(affected.reason, reason as RegExp);
      });
    }

    it('are not chosen outside a monorepo', async () => {
      const root = tempFolder({ 'package.json': json({ scripts: { test: 'jest' } }) });
      assert.match((await affectedBy([edited('a.js')], root)).reason, /no monorepo/);
    });

    it('are not chosen where the base lacks a Go package', async () => {
      const root = tempFolder();
      const listed = ['new', 'old'].map((name) =>
        json({ ImportPath: name, Dir: join(root, name), GoFiles: ['a.go'] }, null, 1),
      );
      const added = { path: 'new/a.go', before: null, after: VERSION };
      const affected = await affectedBy([added], root, 'go test ./...', listed.join('\n'));
      assert.match(affected.reason, /added or removed/);
    });
  });
});
