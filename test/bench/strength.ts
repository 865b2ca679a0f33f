// Planted faults in 20 changed lines, with a suite of 30 s. Then the same again.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/folders';
import { assertVerified, Project } from '../support/project';
import { manifest } from '../support/sample-project';
import { duration, type Figure, ratio, timeOf } from './measure';

const SLOW_FILES = 30;
const SLOW_TEST = "it('waits', () => new Promise((resolve) => setTimeout(resolve, 1000)));\n";

const OLD_SOURCE = 'exports.flatFee = 5;\n';
const NEW_FUNCTION = `exports.feeOf = function feeOf({ total, weight, isExpress, isMember }) {
  if (total < 0) {
    throw new RangeError('The total is negative.');
  }
  if (total >= 100 && !isExpress) {
    return 0;
  }
  let fee = exports.flatFee;
  if (weight > 10) {
    fee += (weight - 10) * 2;
  }
  if (isExpress) {
    fee += 7;
  }
  if (isMember) {
    fee -= 3;
  }
  const rounded = Math.ceil(fee);
  return rounded;
};
`;
const NEW_TESTS = `const assert = require('node:assert');
const { feeOf } = require('../src/fee');
it('refuses a negative total', () => assert.throws(() => feeOf({ total: -1 }), RangeError));
it('is free for a large order', () => assert.equal(feeOf({ total: 150, weight: 1 }), 0));
it('grows with the weight', () => assert.equal(feeOf({ total: 20, weight: 13 }), 11));
it('grows with the speed', () => assert.equal(feeOf({ total: 150, isExpress: true }), 12));
it('is less for a member', () => assert.equal(feeOf({ total: 20, isMember: true }), 2));
`;

function slowProject() {
  const project = new Project({
    'package.json': manifest('mocha'),
    '.gitignore': 'node_modules\n',
    'src/fee.js': OLD_SOURCE,
    ...Object.fromEntries(
      Array.from({ length: SLOW_FILES }, (_, index) => [`test/slow-${index}.test.js`, SLOW_TEST]),
    ),
  });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(project.root, 'node_modules'), 'junction');
  return project;
}

async function timedCheck(project, ...flags) {
  const started = performance.now();
  const { result } = await project.cli('check', '--kind', 'feature', '--json', ...flags);
  assertVerified(result);
  return { strength: result.strength, time: performance.now() - started };
}

export async function strengthBenchmark(): Promise<Figure[]> {
  const project = slowProject();
  const suite = await timeOf(process.execPath, [process.env.npm_execpath, 'test'], project.root);
  project.write({
    'src/fee.js': OLD_SOURCE + NEW_FUNCTION,
    // Each test process that meets the change leaves one letter.
    'test/fee.test.js': `${NEW_TESTS}${project.tracing('runs')}\n`,
  });
  await timedCheck(project);
  const judging = (await timedCheck(project)).time;

  const first = await timedCheck(project, '--strength');
  const runs = project.trace('runs').length;
  const again = await timedCheck(project, '--strength');
  const { planted, survivors, notExamined } = first.strength;
  assert.ok(planted > 0 && runs > 0);

  const faults = ratio('Planted faults in 20 lines, mocha', first.time - judging, suite, 2);
  const outcomes = `${planted} faults, ${survivors.length} survivors, ${notExamined.length} not examined`;
  return [
    { ...faults, basis: `${faults.basis}; ${outcomes}` },
    {
      name: 'The same faults again',
      value: project.trace('runs').length - runs,
      unit: 'test runs',
      target: 0,
      basis: `it took ${duration(again.time)}`,
    },
  ];
}
