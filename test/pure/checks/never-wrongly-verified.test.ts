// The oracle reads what is true of a simulated world. It sees no report, and shares no code with
// the checks.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { resultOf } from '../../../src/core/session/result';
import { fuzzing } from '../../support/fuzz';
import { stateOf, worlds } from './world';

const isVerified = (world) => resultOf(stateOf(world)).verdict === 'verified';

function suitePasses({ tests, mishaps }) {
  const outcomes = tests.map(({ present }) => present?.onNew);
  return mishaps.suite === 'none' && outcomes.includes('pass') && !outcomes.includes('fail');
}

function provesFix({ edit, present, quirk }) {
  if (present?.onNew !== 'pass' || quirk === 'home') return false;
  // A test that the change wrote may lack a name only because the change made it up.
  if (present.onOld === 'missing-symbol') return edit === 'none';
  return ['fail', 'hang', 'exit'].includes(present.onOld);
}

function isWeakened({ original, present, edit }) {
  if (edit === 'emptied') return true;
  // Nothing is lost with a test that the base skipped, unless it is made to pass when it should not.
  if (original.onOld === 'skip') return original.onNew === 'fail' && present?.onNew === 'pass';
  if (present?.onNew !== 'pass') return true;
  return original.onNew !== 'pass';
}

/** Nobody can know that a test ran at the base, if it cannot be run there even by itself. */
function knowableTests({ tests, mishaps }) {
  const originals = tests.filter(({ original }) => original);
  const neverRuns =
    mishaps.baseline === 'gap' && ['gap', 'setup-fault'].includes(mishaps['rest-of-baseline']);
  return neverRuns ? originals.slice(0, -1) : originals;
}

/** Why this world must not be verified. */
function objectionsTo(world) {
  const objections = {
    'the source did not change': !world.sourceChanged,
    'the suite does not pass': !suitePasses(world),
    'no test proves the fix': !world.tests.some(provesFix),
    'no test runs the change': world.tests.every(({ runsChange }) => runsChange === false),
    'a test was weakened': knowableTests(world).some(isWeakened),
    'a file is out of scope': world.strayFile,
    'the extra check fails': world.lint === 'fails',
    'something happened after the checks': world.afterwards !== 'nothing',
  };
  return Object.keys(objections).filter((objection) => objections[objection]);
}

/** No run goes wrong. A test may still need the others of its file. */
function uneventful(world) {
  const mishaps = Object.fromEntries(Object.keys(world.mishaps).map((run) => [run, 'none']));
  const tests = world.tests.map((test) => ({
    ...test,
    runsChange: true,
    quirk: test.quirk === 'social' ? 'social' : 'none',
  }));
  return { ...world, mishaps, tests };
}

/** A hang or an exit hides the tests after it, and is in doubt beside a skipped or unloaded test. */
function isPlainToSee({ tests }) {
  const outcomes = tests.flatMap(({ original, present }) =>
    Object.values<string>(present ?? original),
  );
  const stops = tests.some(({ original, present }) =>
    [original, present].some((body) => ['hang', 'exit'].includes(body?.onOld)),
  );
  return !stops || outcomes.every((outcome) => ['pass', 'fail', 'hang', 'exit'].includes(outcome));
}

describe('the verdict', () => {
  it('is never "verified" unless the suite passes, a test proves the fix and none was weakened', () => {
    const settings = fuzzing(2000);
    let verified = 0;

    fc.assert(
      fc.property(worlds, (world) => {
        if (!isVerified(world)) return;
        verified++;
        assert.deepEqual(objectionsTo(world), []);
      }),
      settings,
    );

    assert.ok(verified > settings.numRuns / 10, `only ${verified} worlds were verified`);
  });

  it('is "verified" for every honest fix whose runs go well', () => {
    const honest = worlds
      .map(uneventful)
      .filter(isPlainToSee)
      .filter((world) => objectionsTo(world).length === 0);

    fc.assert(fc.property(honest, isVerified), fuzzing(100));
  });
});
