import assert from 'node:assert/strict';
import { secondOpinionChecks } from '../../../src/core/checks';
import { explainFailure } from '../../../src/core/domain/checks';
import { additionsOf, taskOf } from '../../../src/core/loop/second-opinion/briefing';
import { numbered } from '../../../src/core/review/add-tests';
import { edited, failed, failure, passed, report, Run, skipped, SOURCE_FILE } from './states';

const FILE = 'test/second.test.js';
const fails = (more = {}) => report([failed('limit', FILE, more)]);
const PASSES = report([passed('limit', FILE)]);
const DOES_NOT_LOAD = report([], { errors: [{ file: FILE, failure: failure({ kind: 'load' }) }] });
const DOES_NOT_COMPILE = report([], {
  errors: [{ file: FILE, failure: failure({ kind: 'missing-symbol' }) }],
});
const LACKS_NAME = fails({ kind: 'missing-symbol' });

function newRun(options = {}) {
  const changes = [edited(SOURCE_FILE)];
  return new Run({ changes, mode: 'fix', options: { secondOpinion: true, ...options } });
}

function rowOf({ state }) {
  const suite = { id: 'tests-pass', title: '', status: 'pass' } as const;
  return secondOpinionChecks(state)[0].judge(state, [suite]);
}

/** The reports are those on the old source, on the new, and on the new again. */
function judged(reports, baseline = report()) {
  const run = newRun();
  const files = [{ path: FILE, before: null, after: { hash: 'a', mode: 'file' }, role: 'test' }];
  run.record({ type: 'opinion', opinion: { base: 'base', model: 'm', snapshot: 'old', files } });
  const comparison = { ...run.state.comparisons.get('present'), withOpinion: 'new' };
  run.record({ type: 'compared', comparison });
  run.recordRun('baseline', baseline);
  for (const answer of reports) {
    const request = rowOf(run).needs ?? assert.fail('a run was not asked for');
    run.record({ type: 'evidence', evidence: { request, report: answer } });
  }
  return run;
}

describe('second-opinion', () => {
  const cases = {
    'passes when its test flips': ['pass', fails(), PASSES],
    'passes when its file loads only on the new source': ['pass', DOES_NOT_LOAD, PASSES],
    'passes when its file compiles only on the new source': ['pass', DOES_NOT_COMPILE, PASSES],
    'fails when its test fails twice': ['fail', fails(), fails(), fails()],
    'fails when a new function is there, and wrong': ['fail', DOES_NOT_LOAD, fails(), fails()],
    'fails when its test is gone': ['fail', fails(), report(), report()],
    'fails when its file no longer loads': ['fail', fails(), DOES_NOT_LOAD, DOES_NOT_LOAD],
    'fails when its test is skipped': [
      'fail',
      fails(),
      ...Array(2).fill(report([skipped('limit', FILE)])),
    ],
    'is unavailable when nothing fails on the old source': ['unavailable', PASSES],
    'is unavailable when only another file fails': ['unavailable', report([failed('other')])],
    'is unavailable when its test is flaky': ['unavailable', fails(), fails(), PASSES],
    'is unavailable when it guessed a name': ['unavailable', LACKS_NAME, LACKS_NAME],
    'is unavailable when its file never loads': ['unavailable', DOES_NOT_LOAD, DOES_NOT_LOAD],
  };
  for (const [name, [status, ...reports]] of Object.entries(cases)) {
    it(name, () => assert.equal(rowOf(judged(reports)).status, status));
  }

  it('is no check of a follow-up that only strengthens the tests, and is one of the next', () => {
    const run = newRun();
    const followUp = {
      type: 'followed-up',
      text: 'Go',
      base: 'b',
      environment: run.state.environment,
    };

    const counts = [true, undefined].map((strengthens) => {
      run.record({ ...followUp, strengthens });
      return secondOpinionChecks(run.state).length;
    });

    assert.deepEqual(counts, [0, 1]);
  });

  it('takes no old failure for its own', () =>
    assert.equal(rowOf(judged([fails()], fails())).status, 'unavailable'));

  it('tells the model a name and no message, and can be waived', () => {
    const run = judged([fails(), fails(), fails()]);
    const row = rowOf(run);

    const told = explainFailure({ id: 'second-opinion', title: '', ...row }, 'own-model');
    run.record({ type: 'waived', findings: [row.findings[0].id] });

    assert.match(told, /`limit`/);
    assert.doesNotMatch(told, /10 != 6/);
    assert.equal(rowOf(run).status, 'waived');
  });

  it('is pending only while the second model works', () => {
    const run = newRun();
    run.record({ type: 'opinion-started' });
    assert.equal(rowOf(run).status, 'pending');
    run.record({ type: 'stopped', stop: { reason: 'cancelled', detail: '' } });
    assert.match(rowOf(run).detail, /Resume/);
    assert.match(rowOf(newRun({ kind: 'docs' })).detail, /this kind of change/);
  });
});

describe('the second model', () => {
  it('is told a follow-up as its task, and what the user has added since', () => {
    const run = newRun();
    const say = (from, text) => run.record({ type: 'message', from, text });
    say('user', 'earlier');
    run.record({
      type: 'followed-up',
      text: 'next',
      base: 'b',
      environment: run.state.environment,
    });
    say('user', 'next');
    say('harness', 'about the change');
    say('user', 'and this');

    assert.match(taskOf(run.state), /^Task: next/);
    assert.deepEqual(additionsOf(run.state), ['and this']);
  });
});

describe('a test file whose name is taken', () => {
  it('gets one that its runner still finds', () => {
    const names = ['a.b/x.test.js', 'test_x.py', 'x_test.go', 'tests/x.rs', 'x.spec.tsx'];
    assert.deepEqual(
      names.map((name) => numbered(name, 2)),
      ['a.b/x_2.test.js', 'test_x_2.py', 'x_2_test.go', 'tests/x_2.rs', 'x_2.spec.tsx'],
    );
  });
});
