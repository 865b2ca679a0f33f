// `check` on a fix that extends an existing test file, against one plain run of the suite.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { assertVerified, Project } from '../support/project';
import { TOOLCHAIN_MODULES } from '../support/toolchains';
import { type Figure, ratio, timeOf } from './measure';

/** How long the slow test sleeps. A smaller number shows quickly that a benchmark still works. */
const SECONDS = Number(process.env.PROOFLOOP_BENCH_SECONDS ?? 20);
const TARGETS = { isolated: { first: 2.5, next: 1.5 }, shared: { first: 3.5, next: 2.5 } };
const NPM_TEST = [process.execPath, process.env.npm_execpath, 'test'];
const SLEEP = `() => new Promise((resolve) => setTimeout(resolve, ${SECONDS * 1000}))`;

/** Version n of a project is right for the numbers up to n, and has a test for each of them. */
const testsUpTo = (version, testOf) =>
  Array.from({ length: version + 1 }, (_, n) => `${testOf(n)}\n`).join('');

const vitest = {
  name: 'vitest',
  files: {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } }),
    '.gitignore': 'node_modules\n',
    'test/slow.test.js': `import { test } from 'vitest';\ntest('is slow', ${SLEEP}, 600_000);\n`,
  },
  version: (version) => ({
    'src/clamp.js': `export const clamp = (n) => Math.min(n, ${version});\n`,
    'test/clamp.test.js': `import { expect, test } from 'vitest';\nimport { clamp } from '../src/clamp.js';\n${testsUpTo(version, (n) => `test('keeps ${n}', () => expect(clamp(${n})).toBe(${n}));`)}`,
  }),
  install: (root) => symlinkSync(TOOLCHAIN_MODULES, join(root, 'node_modules'), 'junction'),
  command: NPM_TEST,
  targets: TARGETS.isolated,
};

const pytest = {
  name: 'pytest',
  files: {
    'pytest.ini': '[pytest]\npythonpath = .\n',
    '.gitignore': '__pycache__\n.pytest_cache\n',
    'tests/test_slow.py': `import time\n\n\ndef test_is_slow():\n    time.sleep(${SECONDS})\n`,
  },
  version: (version) => ({
    'clamp.py': `def clamp(n):\n    return min(n, ${version})\n`,
    'tests/test_clamp.py': `from clamp import clamp\n${testsUpTo(version, (n) => `\n\ndef test_keeps_${n}():\n    assert clamp(${n}) == ${n}`)}`,
  }),
  command: ['python3', '-m', 'pytest'],
  targets: TARGETS.shared,
};

const NODE_TEST =
  "const assert = require('node:assert');\nconst { test } = require('node:test');\n";
const BUILD =
  "require('node:fs').cpSync('packages/core/src', 'packages/core/dist', { recursive: true });\n";

/** The app imports the core by its name, which leads to its ignored build. */
const monorepo = {
  name: 'a monorepo',
  files: {
    'package.json': JSON.stringify({
      workspaces: ['packages/*'],
      scripts: { build: 'node build.js', test: 'node --test' },
    }),
    '.gitignore': 'node_modules\ndist\n',
    'build.js': BUILD,
    'packages/core/package.json': JSON.stringify({ name: 'core', main: 'dist/index.js' }),
    'packages/app/package.json': JSON.stringify({ name: 'app', dependencies: { core: '*' } }),
    'packages/app/test/slow.test.js': `${NODE_TEST}test('is slow', ${SLEEP});\n`,
  },
  version: (version) => ({
    'packages/core/src/index.js': `exports.clamp = (n) => Math.min(n, ${version});\n`,
    'packages/app/test/clamp.test.js': `${NODE_TEST}const { clamp } = require('core');\n${testsUpTo(version, (n) => `test('keeps ${n}', () => assert.equal(clamp(${n}), ${n}));`)}`,
  }),
  install(root) {
    mkdirSync(join(root, 'node_modules'));
    symlinkSync('../packages/core', join(root, 'node_modules/core'), 'junction');
    execFileSync(process.execPath, ['build.js'], { cwd: root });
  },
  command: NPM_TEST,
  targets: TARGETS.isolated,
};

async function timeOfCheck(project, files) {
  project.write(files);
  const started = performance.now();
  const { result } = await project.cli('check', '--json');
  assertVerified(result);
  return performance.now() - started;
}

async function measure({
  name,
  files,
  version,
  install = undefined,
  command,
  targets,
}): Promise<Figure[]> {
  const project = new Project({ ...files, ...version(0) });
  install?.(project.root);
  const [program, ...args] = command;
  const suite = await timeOf(program, args, project.root);

  const first = await timeOfCheck(project, version(1));
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  execFileSync('git', [...author, 'commit', '-qam', 'Keep 1'], { cwd: project.root });
  const next = await timeOfCheck(project, version(2));
  return [
    ratio(`A first \`check\`, ${name}`, first, suite, targets.first),
    ratio(`The next \`check\`, ${name}`, next, suite, targets.next),
  ];
}

export const vitestBenchmark = () => measure(vitest);
export const pytestBenchmark = () => measure(pytest);
export const monorepoBenchmark = () => measure(monorepo);
