import assert from 'node:assert/strict';
import { judgeMeasured } from '../../../src/core/checks/tests-strong';
import { reportWithoutTests } from '../../../src/core/evidence/run-command';
import { isBesideProduct } from '../../../src/core/strength/candidates';
import { outcomeOf } from '../../../src/core/strength/fault-outcome';
import { startedState } from '../../support/run-state';

const measured = (outcomes, more = {}) => ({
  snapshot: 'now',
  key: 'key',
  faults: outcomes.map((outcome, at) => ({
    file: 'a.js',
    line: at + 1,
    original: 'a < b',
    replacement: 'a <= b',
    outcome,
  })),
  unrun: [],
  ...more,
});
const UNRUN = { unrun: [{ file: 'a.js', line: 9 }] };

describe('tests-strong', () => {
  const rows = [
    ['passes at exactly the share', measured(['caught', 'survived']), 50, 'pass'],
    ['fails below it', measured(['caught', 'survived']), 51, 'fail'],
    ['leaves out what does not compile', measured(['caught', 'invalid']), 100, 'pass'],
    ['counts a line that no test runs', measured(['caught'], UNRUN), 100, 'fail'],
    ['gives no credit for the unexamined', measured(['caught', 'not-examined']), 60, 'unavailable'],
    ['passes whatever they would show', measured(['caught', 'not-examined']), 50, 'pass'],
    ['fails whatever they would show', measured(['survived', 'not-examined']), 60, 'fail'],
    ['passes a change that takes no fault', measured([]), 100, 'pass'],
    ['does not pass code that it could not read', measured([], { gap: 'Java.' }), 1, 'unavailable'],
  ];
  for (const [name, strength, least, status] of rows) {
    it(name, () => assert.equal(judgeMeasured(startedState(), strength, least).status, status));
  }

  it('tells the model each survivor and unrun line', () => {
    const { remedy } = judgeMeasured(startedState(), measured(['survived'], UNRUN), 100);

    assert.deepEqual(remedy.failures.split('\n'), [
      '- a.js:1: `a < b` could be `a <= b`, and every test would pass.',
      '- a.js:9: No test runs this line.',
    ]);
  });

  it('can be waived, until another fault survives', () => {
    const state = startedState();
    const [{ id }] = judgeMeasured(state, measured(['survived', 'caught']), 100).findings;
    state.waivers.add(id);

    assert.equal(judgeMeasured(state, measured(['survived', 'caught']), 100).status, 'waived');
    assert.equal(judgeMeasured(state, measured(['survived', 'survived']), 100).status, 'fail');
  });
});

describe('the files that are measured', () => {
  it('leave out benchmarks, examples and the settings of tools', () => {
    const beside = [
      'benchmarks/a.py',
      'packages/a/examples/src/b.ts',
      'vite.config.ts',
      'build.rs',
    ];
    const product = ['src/examples/a.js', 'src/app.config.ts', 'workbench/a.go', 'src/build.rs'];

    assert.deepEqual([...beside, ...product].filter(isBesideProduct), beside);
  });
});

describe('the outcome of a planted fault', () => {
  const test = { file: 'a.test', name: 'one', status: 'passed' };
  const loadError = (message, location = undefined) => ({
    errors: [{ file: 'a.test', failure: { kind: 'load', message, signature: '', location } }],
  });
  const rows = [
    ['a missed threshold of coverage', 'a.js', { tests: [test], exitCode: 1 }, 'survived'],
    ['a failing test', 'a.js', { tests: [{ ...test, status: 'failed' }] }, 'caught'],
    ['a hang', 'a.js', { ending: 'timeout' }, 'caught'],
    ['a crash at import', 'a.py', loadError('KeyError: 1'), 'caught'],
    ['a type error', 'a.ts', loadError('error TS18048: possibly undefined'), 'invalid'],
    [
      'a compile error',
      'a.go',
      loadError('division by zero', { file: 'a.go', line: 1 }),
      'invalid',
    ],
    ['a panic before the tests', 'a.go', loadError('panic: no'), 'caught'],
    ['a failed build', 'a.ts', { build: { outcome: 'failed', durationMs: 1 } }, 'invalid'],
    ['a cancelled run', 'a.js', { ending: 'cancelled' }, 'not-examined'],
  ];
  for (const [name, file, facts, outcome] of rows) {
    it(`is ${outcome} after ${name}`, () => {
      const report = reportWithoutTests({ ending: 'exited', ...facts });
      assert.equal(outcomeOf(report, [test], file), outcome);
    });
  }
});
