// Each toolchain finds its caches, our report folder and our build cache from inside the sandbox.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { executorFor } from '../../src/core/evidence';
import { Store } from '../../src/core/journal';
import { PROJECT_ROOT, tempFolder } from '../support/folders';
import { describeWithSandbox } from '../support/sandbox';
import { describeWith, runIn, succeeds } from '../support/toolchains';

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

describeWithSandbox('in the sandbox', () => {
  for (const { command, probe } of TOOLCHAINS) {
    const [program, ...args] = probe.split(' ');
    describeWith(
      command,
      () => succeeds(program, ...args),
      () => {
        it('runs a test and reports it', async () => {
          const root = tempFolder(FILES);
          cpSync(join(PROJECT_ROOT, 'test/fixtures/warm-up'), root, { recursive: true });
          const store = new Store(tempFolder(), root);
          await store.create();
          const run = { workspace: { root }, store };
          const executor = executorFor(run, { kind: 'tests', sandbox: 'auto' });

          const report = await runIn(root, command, { executor, cacheDir: store.buildCacheFolder });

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
