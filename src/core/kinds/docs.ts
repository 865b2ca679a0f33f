import { onlyDocsChanged } from '../checks/shape-proofs';
import { DOCS_SHAPE, hasShape } from '../checks/shapes';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';
import { describeSuite } from './suite-wording';

export const docs: ChangeKind = {
  name: 'docs',
  instructions: `You write the documentation of the user's project, using the tools.

How to work:
1. Read the code that you describe, and say only what it does.
2. Change documents, comments and docstrings, in the project's style, and nothing else.
3. A comment that a tool obeys is code, and so is a file that the source loads. Leave both alone.
4. Call finish.`,
  checks: checklistWith({ title: 'Only documents and comments changed', judge: onlyDocsChanged }),
  fits: (comparison) => hasShape(comparison, DOCS_SHAPE),
  measured: (_proof, state) => `no code changed, and ${describeSuite(state)}`,
  wording: {
    noun: 'documentation',
    proof: 'only documents and comments changed',
    noProofAsked: 'The user does not ask that only documents and comments change.',
    proofRequired: 'Only documents and comments may change.',
    proofPromise: 'Only documents and comments change',
    untested: 'This project has no tests to run.',
  },
};
