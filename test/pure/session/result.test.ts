import assert from 'node:assert/strict';
import { DEFAULT_KIND } from '../../../src/core/kinds';
import { resultOf } from '../../../src/core/session/result';
import { startedState } from '../../support/run-state';

const judged = (...checks) => ({ kind: DEFAULT_KIND, checks });
const finding = { id: 'f', kind: 'no-proof', summary: '', files: [], waived: false };
const check = (status, more = {}) => ({ id: 'fix-proven', title: '', status, detail: '', ...more });
const waivable = check('fail', { findings: [finding] });
const failingTests = check('fail', { id: 'tests-pass' });
const noTests = { options: startedState({ testCommand: null }).options };

/** A run that added one file, and stopped for this reason. */
function stoppedRun(reason, more = {}) {
  const added = { path: 'a.js', before: null, after: { hash: 'a', mode: 'file' } };
  return {
    ...startedState(),
    snapshot: 'changed',
    edits: new Map([['a.js', [added]]]),
    stop: reason && { reason, detail: 'Why.' },
    ...more,
  };
}

describe('the result of a run', () => {
  const finished = stoppedRun('finished');
  const unchangedCheck = stoppedRun('finished', { mode: 'check', snapshot: 'base' });
  const unsaved = stoppedRun('finished', { unsaved: ['a.js'] });
  for (const [name, state, only, outcome, steps] of [
    ['whose checks pass', finished, check('pass'), 'verified', 'review'],
    ['with a waiver', finished, check('waived'), 'verified-with-waiver', 'review'],
    ['whose files changed since', finished, check('stale'), 'stale', 'verify undo'],
    ['with unsaved files', unsaved, check('stale'), 'stale', 'save verify undo'],
    [
      'with no tests',
      stoppedRun('finished', noTests),
      check('unavailable'),
      'untested',
      'name-test-command verify undo',
    ],
    [
      'with no tests, and a failure',
      stoppedRun('finished', noTests),
      check('fail'),
      'unverified',
      'mend verify undo',
    ],
    [
      'with a finding',
      stoppedRun('needs-user'),
      waivable,
      'unverified',
      'resume mend verify undo waive-proof',
    ],
    [
      'that did not finish',
      stoppedRun('budget'),
      check('pass'),
      'unverified',
      'resume verify undo',
    ],
    ['that crashed', stoppedRun(undefined), check('pass'), 'unverified', 'resume verify undo'],
    ['that had no change to judge', unchangedCheck, check('fail'), 'unverified', 'name-base'],
  ]) {
    it(`${name} is ${outcome}, and offers: ${steps}`, () => {
      const result = resultOf(state, judged(only));

      assert.equal(result.outcome, outcome);
      assert.equal(result.verdict, outcome.startsWith('verified') ? 'verified' : 'unverified');
      assert.equal(result.nextSteps.map(({ type }) => type).join(' '), steps);
    });
  }

  it('names the findings to waive, and offers fresh runs of failing tests', () => {
    const [, verify, , waive] = resultOf(finished, judged(failingTests, waivable)).nextSteps;

    assert.deepEqual([waive.findings, verify.offerFresh], [[finding], true]);
  });

  it("holds the model's notes only until it is verified", () => {
    const notes = { confirmed: ['one'], open: ['two'], next: ['three'] };
    const notesWith = (only) => resultOf({ ...finished, notes }, judged(only)).report.notes;

    assert.deepEqual(notesWith(check('fail')), { confirmed: ['one'], notDone: ['two', 'three'] });
    assert.deepEqual(notesWith(check('pass')), { confirmed: [], notDone: [] });
  });
});
