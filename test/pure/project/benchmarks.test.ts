import assert from 'node:assert/strict';
import { withBenchmarks } from '../../../src/core/evidence/benchmarks';
import { edited } from '../checks/states';

/** As much of a workspace as a search for loaders reads. */
function workspaceOf(files) {
  return {
    listFiles: () => Promise.resolve(Object.keys(files)),
    read: (path) => Promise.resolve({ bytes: Buffer.from(files[path]) }),
    search: () => Promise.resolve({ matches: [], more: true }),
  };
}

describe('a changed file', () => {
  for (const [isBenchmark, path, others] of [
    [true, 'benchmarks/sum.py', { 'benchmarks/all.py': 'import sum\n' }],
    [
      true,
      'bench/sum.mjs',
      { 'eslint.config.js': "ignore('bench/**', '*.mjs', './bench/sum.mjs');" },
    ],
    [true, 'crates/a/benches/sum.rs', {}],
    [undefined, 'src/bench/sum.js', {}],
    [undefined, 'workbench/sum.js', {}],
    [undefined, 'bench/sum.js', { 'index.js': "require('./bench/sum');" }],
    [
      undefined,
      'bench/sum.py',
      { 'bench/app.py': '', 'bench/tests/test_app.py': 'from bench.app import main\n' },
    ],
  ]) {
    const beside = Object.keys(others).join(' and ') || 'nothing';
    it(`${path}, beside ${beside}, is ${isBenchmark ? 'a' : 'no'} benchmark`, async () => {
      const workspace = workspaceOf({ [path]: '', ...others });

      const [change] = await withBenchmarks(workspace, [edited(path)]);

      assert.equal(change.isBenchmark, isBenchmark);
    });
  }
});
