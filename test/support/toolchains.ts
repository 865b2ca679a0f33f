import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { directExecutor } from '../../src/core/process';
import { runTests } from '../../src/core/runners';
import { DIST, PROJECT_ROOT, tempFolder } from './folders';

/** The JavaScript runners and package managers, installed by `npm ci` in test/toolchains. */
export const TOOLCHAIN_MODULES = join(PROJECT_ROOT, 'test/toolchains/node_modules');

/** Whether this command line exits 0: `succeeds('python3', '-m', 'pytest', '--version')`. */
export function succeeds(program, ...args) {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

/** A suite that needs a toolchain. Without it the suite is skipped by name, or fails if PROOFLOOP_ALL_RUNNERS=1. */
export function describeWith(name, isInstalled, suite) {
  if (isInstalled()) describe(name, suite);
  else if (process.env.PROOFLOOP_ALL_RUNNERS !== '1')
    describe.skip(`${name} (not installed)`, suite);
  else {
    describe(name, () => {
      it('is installed', () => {
        throw new Error(`${name} is not installed, and PROOFLOOP_ALL_RUNNERS=1 allows no skip.`);
      });
    });
  }
}

export function describeWithPackage(name, suite) {
  describeWith(name, () => existsSync(join(TOOLCHAIN_MODULES, name)), suite);
}

/** A project with this `test` script, whose node_modules holds the JavaScript toolchains. */
export function nodeProject(script, files, manifest = {}) {
  const { scripts = {}, ...rest } = manifest as { scripts?: object };
  const root = tempFolder({
    'package.json': JSON.stringify({
      name: 'sample',
      ...rest,
      scripts: { test: script, ...scripts },
    }),
    ...files,
  });
  if (existsSync(TOOLCHAIN_MODULES))
    symlinkSync(TOOLCHAIN_MODULES, join(root, 'node_modules'), 'junction');
  return root;
}

/** `runTests` with defaults for all that a test does not care about. */
export function runIn(root, command = 'npm test', request = {}) {
  const defaults = {
    workspaceRoot: root,
    timeoutMs: 100_000,
    signal: new AbortController().signal,
    assetsDir: DIST,
  };
  return runTests({
    root,
    command,
    executor: directExecutor,
    cacheDir: tempFolder(),
    ...defaults,
    ...request,
  });
}

/** `file: name: status` for each test, sorted, with the kind of a failure in place of `failed`. */
export function outcomes(report) {
  return report.tests
    .map(({ file, name, status, failure }) => `${file}: ${name}: ${failure?.kind ?? status}`)
    .sort();
}
