// Usage: node scripts/test.mjs [unit] [e2e] [install] [mocha's options]. Its last line is "N passed, N failed".
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { install, installAndBuild, node, ROOT } from './setup.mjs';

const SUITES = {
  unit: ['--parallel', '--jobs', String(Math.min(8, availableParallelism() + 1)), 'test/unit/**/*.test.ts'],
  // One editor serves them all, so they cannot run side by side.
  e2e: ['test/e2e/*.test.ts'],
  install: ['test/install/*.test.ts'],
};

const args = process.argv.slice(2);
const named = args.filter((arg) => arg in SUITES);
const suites = named.length > 0 ? named : ['unit', 'e2e'];

installAndBuild();
if (suites.includes('unit') && !install(join(ROOT, 'test/toolchains'))) console.log('The JavaScript test runners could not be installed, so their suites are skipped.');

const total = { passes: 0, failures: 0, pending: 0 };
const folder = mkdtempSync(join(tmpdir(), 'proofloop-counts-'));
for (const suite of new Set(suites)) {
  const counts = join(folder, `${suite}.json`);
  const reporter = ['--reporter', './scripts/counting-reporter.cjs', '--reporter-option', `counts=${counts}`];
  const status = node(['node_modules/mocha/bin/mocha.js', '--exit', ...reporter, ...SUITES[suite], ...args.filter((arg) => !(arg in SUITES))]);
  let stats = { passes: 0, failures: 0, pending: 0 };
  try {
    stats = JSON.parse(readFileSync(counts, 'utf8'));
  } catch {
    console.log(`The ${suite} suites did not reach their end.`);
    stats.failures = 1;
  }
  total.passes += stats.passes;
  total.pending += stats.pending;
  total.failures += Math.max(stats.failures, status === 0 ? 0 : 1);
}
rmSync(folder, { recursive: true });

if (total.pending > 0) console.log(`${total.pending} skipped`);
console.log(`${total.passes} passed, ${total.failures} failed`);
process.exitCode = total.failures > 0 ? 1 : 0;
