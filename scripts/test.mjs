// Usage: node scripts/test.mjs [pure] [integration] [runners] [e2e] [install] [mocha's options]. Its last line is "N passed, N failed".
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { install, installAndBuild, ROOT } from './setup.mjs';

/** Node reads extra certificates at every start, and a suite that stays on loopback starts it thousands of times. */
const OFFLINE = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const PARALLEL = ['--parallel', '--jobs', String(Math.min(8, availableParallelism() + 1))];
const SUITES = {
  pure: { env: OFFLINE, files: ['test/pure/**/*.test.ts'] },
  integration: { env: OFFLINE, files: [...PARALLEL, 'test/integration/**/*.test.ts'] },
  runners: { env: OFFLINE, files: [...PARALLEL, 'test/runners/**/*.test.ts'] },
  install: { env: process.env, files: ['test/install/*.test.ts'], printsAtTheEnd: true },
  e2e: { env: process.env, files: ['test/e2e/*.test.ts'] },
};
/** The editor needs the machine to itself. */
const STAGES = [['pure'], ['integration', 'install'], ['runners'], ['e2e']];

const args = process.argv.slice(2);
const named = args.filter((arg) => arg in SUITES);
const wanted = named.length > 0 ? named : ['pure', 'integration', 'runners', 'e2e'];

async function runSuite(name) {
  const { env, files, printsAtTheEnd } = SUITES[name];
  const folder = mkdtempSync(join(tmpdir(), 'proofloop-counts-'));
  const reporter = [
    '--reporter',
    './scripts/counting-reporter.cjs',
    '--reporter-option',
    `counts=${join(folder, 'counts.json')}`,
  ];
  const mochaArgs = [
    'node_modules/mocha/bin/mocha.js',
    '--exit',
    ...reporter,
    ...files,
    ...args.filter((arg) => !(arg in SUITES)),
  ];
  const mocha = spawn(process.execPath, mochaArgs, {
    cwd: ROOT,
    env,
    stdio: ['inherit', printsAtTheEnd ? 'pipe' : 'inherit', 'inherit'],
  });
  const [[status], output] = await Promise.all([
    once(mocha, 'close'),
    printsAtTheEnd ? text(mocha.stdout) : '',
  ]);
  try {
    const { passes, pending, failures } = JSON.parse(
      readFileSync(join(folder, 'counts.json'), 'utf8'),
    );
    return { output, passes, pending, failures: Math.max(failures, status === 0 ? 0 : 1) };
  } catch {
    return {
      output: `${output}The ${name} suites did not reach their end.\n`,
      passes: 0,
      pending: 0,
      failures: 1,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

installAndBuild();
if (wanted.includes('runners') && !install(join(ROOT, 'test/toolchains')))
  console.log('The JavaScript test runners could not be installed, so their suites are skipped.');

const results = [];
for (const stage of STAGES) {
  const ended = await Promise.all(stage.filter((name) => wanted.includes(name)).map(runSuite));
  for (const { output } of ended) process.stdout.write(output);
  results.push(...ended);
}

const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
if (total('pending') > 0) console.log(`${total('pending')} skipped`);
console.log(`${total('passes')} passed, ${total('failures')} failed`);
process.exitCode = total('failures') > 0 ? 1 : 0;
