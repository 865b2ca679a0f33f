import assert from 'node:assert/strict';
import { obstaclesIn, whoseTurn, whoseTurnAfterRefusal } from '../../../src/core/verdict/turn';

const remedy = { action: 'Mend it.' };
const check = (id, status, more = {}) => ({ id, title: id, status, detail: '', ...more });
const withFinding = (kind) => ({
  findings: [{ id: kind, kind, summary: '', files: [], waived: false }],
});

const passing = check('diff-in-scope', 'pass');
const waived = check('fix-proven', 'waived');
const pending = check('fix-proven', 'pending');
const broken = check('tests-pass', 'fail', { remedy });
const oldFailure = check('tests-pass', 'fail', { remedy, ...withFinding('preexisting-failure') });
const changedTest = check('tests-intact', 'fail', { remedy, ...withFinding('test-change') });
const unproven = check('fix-proven', 'fail', { remedy, ...withFinding('no-proof') });
const outOfScope = check('diff-in-scope', 'fail', { remedy, ...withFinding('out-of-scope') });
const unknownAction = check('no-unknown-actions', 'fail');
const noRunner = check('tests-pass', 'unavailable', withFinding('unavailable'));
const noLinter = check('check:lint', 'unavailable', { command: 'lint' });

const userAlone = { hasUser: true, hasTests: true, hasUnsavedFiles: false };
const modelAndUser = { ...userAlone, claim: { cannotMeet: [], plea: '' } };
const modelAlone = { ...modelAndUser, hasUser: false };
const pleading = (...cannotMeet) => ({ ...modelAlone, claim: { cannotMeet, plea: 'I cannot.' } });

describe('the obstacles to a finish', () => {
  const untested = { hasTests: false };
  for (const [name, checks, situation, expected] of [
    ['are not the checks that are met', [passing, waived, broken], modelAlone, [broken]],
    ['include tests that cannot be run', [noRunner], modelAlone, [noRunner]],
    ['leave those out where there are none', [noRunner], { ...modelAlone, ...untested }, []],
    ['keep an extra check even there', [noLinter], { ...modelAlone, ...untested }, [noLinter]],
    ['keep them all with no model', [noRunner], { ...userAlone, ...untested }, [noRunner]],
  ]) {
    it(name, () => assert.deepEqual(obstaclesIn(checks, situation), expected));
  }
});

describe('whose turn it is', () => {
  const unsaved = { hasUnsavedFiles: true };
  for (const [name, obstacles, situation, party] of [
    ['nothing is in the way', [], modelAndUser, 'nobody'],
    ['the change broke a test', [broken], modelAndUser, 'model'],
    ['no test proves the change', [unproven], modelAndUser, 'model'],
    ['the diff is out of scope', [outOfScope], modelAndUser, 'model'],
    ['a test was changed, with a user at hand', [changedTest], modelAndUser, 'user'],
    ['a test was changed, with no user', [changedTest], modelAlone, 'model'],
    ['a test failed before, too', [oldFailure, pending], modelAndUser, 'user'],
    ['one test was changed and one broke', [changedTest, broken], modelAndUser, 'model'],
    ['the model pleads for the failing check', [unproven], pleading('fix-proven'), 'user'],
    ['the model pleads for one of two', [unproven, broken], pleading('fix-proven'), 'model'],
    ['an outcome is unknown', [unknownAction], modelAlone, 'user'],
    ['the runner is missing', [noRunner], modelAlone, 'user'],
    ['no model is there to mend a test', [broken], userAlone, 'nobody'],
    ['answers would complete the checklist', [changedTest, unknownAction], userAlone, 'user'],
    ['a waiver would leave a failure', [changedTest, broken], userAlone, 'nobody'],
    ['only the proof is missing, with no model', [unproven], userAlone, 'nobody'],
    ['files are unsaved, with no model', [broken], { ...userAlone, ...unsaved }, 'user'],
  ]) {
    it(`is ${party} when ${name}`, () => assert.equal(whoseTurn(obstacles, situation), party));
  }
});

describe('whose turn it is after the user refuses a waiver', () => {
  for (const [name, obstacles, situation, party] of [
    ['a test was changed', [changedTest, noRunner], modelAndUser, 'model'],
    ['only the runner is missing', [noRunner], modelAndUser, 'nobody'],
    ['there is no model', [changedTest], userAlone, 'nobody'],
  ]) {
    it(`is ${party} when ${name}`, () => {
      assert.equal(whoseTurnAfterRefusal(obstacles, situation), party);
    });
  }
});
