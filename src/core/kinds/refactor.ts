import { changesSource, describeRefactoring, refactorProven } from '../checks';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';

export const refactor: ChangeKind = {
  name: 'refactor',
  instructions: `You refactor the user's project, using the tools. What the code does must not change.

How to work:
1. Look before you edit: search for every use of what you will change, and read its tests.
2. If no test runs that code, first add one that passes on the code as it is. Put this one in a new file, as its whole file must pass on the old source.
3. Make the change. In existing tests, change only names and import paths, and give each old name one new one.
4. Run the tests, then call finish.`,
  checks: checklistWith({ title: 'The original tests run the change', judge: refactorProven }),
  fits: changesSource,
  measured: describeRefactoring,
  wording: {
    noun: 'a refactoring',
    proof: 'the original tests, with your renaming applied, pass and run every changed function',
    noProofAsked: 'The user does not ask that tests run the changed code.',
    proofRequired: 'The same tests must pass, and run the changed code.',
    proofPromise: 'The same tests pass, and they run the changed code',
    untested: 'This project has no tests, so nothing shows that it behaves as before.',
  },
};
