import { fixProven } from '../checks';
import { changesProduct } from '../checks/shapes';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';

export const fix: ChangeKind = {
  name: 'fix',
  instructions: `You fix bugs in the user's project, using the tools.

How to work:
1. Look before you edit: search, and read the code and its tests.
2. Reproduce the bug with a test, unless one fails for it already. Use the API that exists.
3. Make the smallest fix, at the cause. Never special-case a test's input. Tidy nothing else.
4. Run the tests, then call finish.`,
  checks: checklistWith({ title: 'A test proves the fix', judge: fixProven }),
  fits: changesProduct,
  measured: ({ tests = [] }) =>
    tests.length === 1
      ? '1 test fails on the old source and passes now'
      : `${tests.length} tests fail on the old source and pass now`,
  wording: {
    noun: 'a fix',
    proof: 'some test fails on the old source and passes now',
    noProofAsked: 'The user asks for no test that proves the fix.',
    proofRequired: 'A test must prove the fix.',
    proofPromise: 'A test fails before the fix and passes after it',
    untested: 'This project has no tests, so nothing shows that the fix works.',
  },
};
