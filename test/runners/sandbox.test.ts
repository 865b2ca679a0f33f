// Each toolchain finds its caches, our report folder and our build cache from inside the sandbox.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { executorFor } from '../../src/core/evidence';
import { Store } from '../../src/core/journal';
import { PROJECT_ROOT, tempFolder } from '../support/folders';
import { describeWithSandbox } from '../support/sandbox';
import {
  describeWith,
  describeWithPackage,
  runIn,
  succeeds,
  TOOLCHAIN_MODULES,
} from '../support/toolchains';

const FILES = {
  'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': '#[test]\nfn passes() {}\n',
  'test_pool.py':
    'import multiprocessing\ndef test_pool():\n  with multiprocessing.Manager() as m: assert m.list([1])[0] == 1\n',
};

const TOOLCHAINS = [
  { command: 'go test ./...', probe: 'go version' },
  { command: 'cargo test --lib', probe: 'cargo --version' },
  { command: 'python3 -m pytest', probe: 'python3 -m pytest --version' },
  { command: 'mvn test', probe: 'mvn --version' },
];

async function runInSandbox(root, command) {
  const store = new Store(tempFolder(), root);
  await store.create();
  const executor = executorFor({ workspace: { root }, store }, { kind: 'tests', sandbox: 'auto' });
  return runIn(root, command, { executor, cacheDir: store.buildCacheFolder });
}

describeWithSandbox('in the sandbox', () => {
  describeWithPackage('yarn', () => {
    it('runs a script with no warning about its folders', async () => {
      const manifest = { private: true, scripts: { test: 'echo ran' } };
      const root = tempFolder({ 'package.json': JSON.stringify(manifest), 'yarn.lock': '' });

      const report = await runInSandbox(root, `${join(TOOLCHAIN_MODULES, '.bin/yarn')} test`);

      assert.match(report.output, /^ran$/m);
      assert.doesNotMatch(report.output, /warning.*folder/);
    });
  });

  for (const { command, probe } of TOOLCHAINS) {
    const [program, ...args] = probe.split(' ');
    describeWith(
      command,
      () => succeeds(program, ...args),
      () => {
        it('runs a test and reports it', async () => {
          const root = tempFolder(FILES);
          cpSync(join(PROJECT_ROOT, 'test/fixtures/warm-up'), root, { recursive: true });

          const report = await runInSandbox(root, command);

          assert.equal(report.exitCode, 0, report.output);
          assert.deepEqual(
            report.tests.map(({ status }) => status),
            ['passed'],
          );
        });
      },
    );
  }
});
