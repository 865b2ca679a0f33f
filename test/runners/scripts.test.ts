import assert from 'node:assert/strict';
import { PROJECT_ROOT, tempFolder } from '../support/folders';
import {
  describeWith,
  describeWithPackage,
  nodeProject,
  outcomes,
  runIn,
  succeeds,
  TOOLCHAIN_MODULES,
} from '../support/toolchains';

const passing = (name) => `require('node:test').test('${name}', () => {});\n`;
const failing = (name) =>
  `require('node:test').test('${name}', () => { throw new Error('x'); });\n`;
const manifest = (test, more = {}) =>
  JSON.stringify({ version: '1.0.0', scripts: { test }, ...more });
const tool = (name) => `"${TOOLCHAIN_MODULES}/.bin/${name}"`;
const STAGES = { 'a.js': failing('a'), 'b.js': passing('b'), 'test/own.js': '' };

describe('a command of several stages', () => {
  for (const command of [
    'node --test a.js && node --test b.js',
    'node --test a.js && node --test b.js || true',
    'node --test a.js && node test/own.js',
  ]) {
    it(`has a gap when a failure stops ${command}`, async () => {
      const report = await runIn(tempFolder(STAGES), command);

      assert.deepEqual(outcomes(report), ['a.js: a: failure']);
      assert.match(report.gap, /stopped early|later stage/);
    });
  }

  it('has none when every test stage ran', async () => {
    const root = tempFolder({
      ...STAGES,
      'package.json': JSON.stringify({ scripts: { lint: 'own-checker' } }),
    });

    const report = await runIn(
      root,
      'node test/own.js && node --test b.js && node --test a.js && eslint . && npm run lint',
    );

    assert.deepEqual(
      [outcomes(report), report.gap],
      [['a.js: a: failure', 'b.js: b: passed'], undefined],
    );
  });

  it('leaves its linter out of a narrowed run alone', async () => {
    const root = tempFolder({
      'b.js': passing('b'),
      'bad.js': 'const = ;',
      'eslint.config.js': 'module.exports = [{}];',
    });
    const command = `node "${PROJECT_ROOT}/node_modules/eslint/bin/eslint.js" bad.js && node --test b.js`;

    assert.deepEqual(outcomes(await runIn(root, command, { only: { files: ['b.js'] } })), [
      'b.js: b: passed',
    ]);
    assert.match((await runIn(root, command)).gap, /reported nothing/);
  });

  it('leaves a later type check out of a narrowed run, but not a compilation', async () => {
    const root = tempFolder({
      'b.js': passing('b'),
      'bad.ts': "const size: number = '';",
      'base.json': '{ "compilerOptions": { "noEmit": true, "lib": ["es5"], "types": [] } }',
      'tsconfig.json': '{ "extends": "./base.json" }',
    });
    const command = `node --test b.js && node "${PROJECT_ROOT}/node_modules/typescript/bin/tsc"`;
    const only = { files: ['b.js'] };

    assert.equal((await runIn(root, command, { only })).exitCode, 0);
    assert.match((await runIn(root, `${command} --noEmit false`, { only })).output, /TS2322/);
  });

  it('reports the type errors of a build that kept the runner from starting', async () => {
    const report = await runIn(
      tempFolder(),
      `echo "src/a.ts(3,1): error TS2304: Cannot find name 'added'." && false && node --test`,
    );

    assert.deepEqual(
      report.errors.map(({ failure }) => [failure.kind, failure.location]),
      [['load', { file: 'src/a.ts', line: 3 }]],
    );
    assert.match(report.gap, /node:test reported nothing/);
  });

  it('goes by the exit status alone where no runner is known', async () => {
    const report = await runIn(tempFolder({ 'check.js': 'process.exit(0)' }), 'node check.js');

    assert.deepEqual(
      [report.ending, report.exitCode, report.runners, report.gap],
      ['exited', 0, [], undefined],
    );
  });
});

describe('a run that says nothing about the code', () => {
  it('is a set-up fault when the runner is missing, even under || true', async () => {
    const report = await runIn(tempFolder({ 'package.json': manifest('vitest run || true') }));

    assert.deepEqual(
      [report.ending, report.gap],
      ['setup-fault', 'vitest is not installed, or not on PATH.'],
    );
  });

  it('is a set-up fault when a declared package is missing, and a load error for any other', async () => {
    const files = {
      'a.test.js': `require('left-out/sub');\n${passing('a')}`,
      'b.test.js': passing('b'),
    };

    const declared = await runIn(
      tempFolder({
        ...files,
        'package.json': manifest('', { devDependencies: { 'left-out': '1' } }),
      }),
      'node --test',
    );
    const undeclared = await runIn(tempFolder(files), 'node --test');

    assert.deepEqual(
      [declared.ending, undeclared.ending, undeclared.errors[0].failure.kind],
      ['setup-fault', 'exited', 'load'],
    );
    assert.match(declared.gap, /left-out/);
  });

  it('is a timeout, with a hint in watch mode', async () => {
    const report = await runIn(tempFolder({ 'a.test.js': passing('a') }), 'node --test --watch', {
      timeoutMs: 300,
    });

    assert.equal(report.ending, 'timeout');
    assert.match(report.gap, /watch mode/);
  });

  it('is cancelled by its signal', async () => {
    assert.equal(
      (await runIn(tempFolder(), 'node --test', { signal: AbortSignal.abort() })).ending,
      'cancelled',
    );
  });
});

const MONOREPO = {
  'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
  'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n",
  'packages/a/package.json': manifest('node --test', { name: 'a' }),
  'packages/a/x.test.js': failing('a'),
  'packages/b/package.json': manifest('node --test', {
    name: 'b',
    dependencies: { a: 'workspace:*' },
  }),
  'packages/b/x.test.js': passing('b'),
};

describe('npm workspaces', () => {
  it('reports every package, with paths from the root', async () => {
    const report = await runIn(tempFolder(MONOREPO), 'npm test --workspaces');

    assert.deepEqual(
      [outcomes(report), report.gap],
      [['packages/a/x.test.js: a: failure', 'packages/b/x.test.js: b: passed'], undefined],
    );
  });
});

describeWithPackage('pnpm', () => {
  it('has a gap when -r stops at the first package', async () => {
    const report = await runIn(tempFolder(MONOREPO), `${tool('pnpm')} -r test`);

    assert.deepEqual(outcomes(report), ['packages/a/x.test.js: a: failure']);
    assert.match(report.gap, /1 of 2 times/);
  });
});

describeWithPackage('yarn', () => {
  it('reports from a script that sets NODE_OPTIONS, by the shell or by cross-env, with a TypeScript loader', async () => {
    const root = nodeProject(
      'NODE_OPTIONS=--no-warnings node --test b.js && cross-env NODE_OPTIONS=--no-warnings tsx --test c.ts',
      {
        'b.js': passing('b'),
        'c.ts': `const unused: number = 1;\n${passing('c')}`,
      },
    );

    const report = await runIn(root, `${tool('yarn')} test`);

    assert.deepEqual(
      [outcomes(report), report.gap],
      [['b.js: b: passed', 'c.ts: c: passed'], undefined],
    );
  });
});

describeWith(
  'make',
  () => succeeds('make', '--version'),
  () => {
    it('reports and narrows behind a recipe', async () => {
      const root = tempFolder({
        ...STAGES,
        Makefile: 'FILES = a.js b.js\n.PHONY: test\ntest:\n\t@node --test $(FILES)\n',
      });

      assert.deepEqual(outcomes(await runIn(root, 'make test', { only: { files: ['b.js'] } })), [
        'b.js: b: passed',
      ]);
    });
  },
);
