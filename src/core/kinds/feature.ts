import { changesProduct, featureProven } from '../checks';
import type { Check } from '../domain/checks';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';

export const feature: ChangeKind = {
  name: 'feature',
  instructions: `You add a feature to the user's project, using the tools.

How to work:
1. Look before you edit: search, and read the code nearby and its tests.
2. Build what the task asks for, in the style of that code. Never special-case a test's input. Tidy nothing else.
3. Add tests that call the new code and check its results. They must fail if the new functions do nothing.
4. Run the tests, then call finish.`,
  checks: checklistWith({ title: 'New tests prove the feature', judge: featureProven }),
  fits: changesProduct,
  measured,
  wording: {
    noun: 'a feature',
    proof:
      'some new test fails on the old source, passes now, and fails if the new functions are emptied',
    noProofAsked: 'The user asks for no test that proves the feature.',
    proofRequired: 'New tests must prove the feature.',
    proofPromise: 'New tests pass with the feature, and fail without it',
    untested: 'This project has no tests, so nothing shows that the feature works.',
  },
};

function measured({ tests = [], evidence = [] }: Check): string {
  const flip =
    tests.length === 1
      ? '1 test passes now, and fails on the old source'
      : `${tests.length} tests pass now, and fail on the old source`;
  const last = evidence.at(-1);
  const isByEmptying = last?.request.purpose === 'emptied';
  return isByEmptying ? `${flip} and with the new functions emptied` : flip;
}
