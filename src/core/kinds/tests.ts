import { baselineOf, hasPassed, suiteOf } from '../checks';
import { without } from '../checks/reports';
import { onlyTestsChanged } from '../checks/shape-proofs';
import { hasShape, TESTS_SHAPE } from '../checks/shapes';
import type { RunState } from '../domain/state';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';
import { describeSuite } from './suite-wording';

export const tests: ChangeKind = {
  name: 'tests',
  instructions: `You write tests for the user's project, using the tools.

How to work:
1. Look before you edit: read the code, and the tests that it has.
2. Call the code and assert on what it gives, so that each test fails if the code goes wrong.
3. Leave the source alone. If a test shows a bug, leave that test out, and say so when you finish.
4. Run the tests, then call finish.`,
  checks: checklistWith({ title: 'Only tests changed', judge: onlyTestsChanged }),
  fits: (comparison) => hasShape(comparison, TESTS_SHAPE),
  measured(_proof, state) {
    const count = countNewTests(state);
    const added = count > 0 ? ` (${count} new)` : '';
    return `the source is unchanged, and ${describeSuite(state)}${added}`;
  },
  wording: {
    noun: 'tests',
    proof: 'only tests and their support changed',
    noProofAsked: 'The user does not ask that only tests change.',
    proofRequired: 'Only tests may change.',
    proofPromise: 'Only tests change',
    untested: 'This project has no test command, so nothing shows that the tests pass.',
  },
};

function countNewTests(state: RunState): number {
  const [now, atBase] = [suiteOf(state)?.report, baselineOf(state)?.report];
  if (!now || !atBase || atBase.gap !== undefined) return 0;
  return without(now.tests.filter(hasPassed), atBase.tests).length;
}
