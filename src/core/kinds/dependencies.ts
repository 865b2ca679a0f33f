import { onlyDependenciesChanged } from '../checks/shape-proofs';
import { DEPENDENCIES_SHAPE, hasShape } from '../checks/shapes';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';
import { describeSuite } from './suite-wording';

export const dependencies: ChangeKind = {
  name: 'dependencies',
  instructions: `You change the dependencies of the user's project, using the tools.

How to work:
1. Read the manifest, and tell the package manager by its lockfile.
2. Make the change with that package manager, so that the manifest, the lockfile and what is installed agree. Never edit a lockfile by hand.
3. Change nothing else. If the code must follow, say so when you finish.
4. Run the tests, then call finish.`,
  checks: checklistWith({
    title: 'Only dependencies changed, and they are installed',
    judge: onlyDependenciesChanged,
  }),
  fits: (comparison) => hasShape(comparison, DEPENDENCIES_SHAPE),
  measured: (_proof, state) =>
    `what is installed agrees with the change, and ${describeSuite(state)}`,
  wording: {
    noun: 'a change of dependencies',
    proof: 'only lockfiles and declared dependencies changed, and they are installed',
    noProofAsked: 'The user does not ask that only dependencies change.',
    proofRequired: 'Only dependencies may change, and they must be installed.',
    proofPromise: 'Only dependencies change, and they are installed',
    untested: 'This project has no tests, so nothing shows that it works with these dependencies.',
  },
};
