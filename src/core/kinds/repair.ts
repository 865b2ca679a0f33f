import { hasSomethingToRepair, repairProven } from '../checks/repair-proven';
import { quoted } from '../util/wording';
import { checklistWith } from './checklist';
import type { ChangeKind } from './kind';
import { describeSuite } from './suite-wording';

export const repair: ChangeKind = {
  name: 'repair',
  instructions: `You mend what a compiler, a type checker or a linter reports in the user's project, using the tools.

How to work:
1. Read the report, and the code that it names. If the task has no report, run the command that makes it.
2. Make the smallest change that removes the cause, and keep the behaviour. It needs no new test.
3. Never silence the report with a suppression, a cast or a change to the tool's settings.
4. Run the tests, then call finish.`,
  checks: checklistWith({ title: 'A failing check now passes', judge: repairProven }),
  fits: (_comparison, state) => hasSomethingToRepair(state),
  measured({ evidence = [] }, state) {
    const command = quoted(evidence[0]?.request.command ?? '');
    return `${command} fails at the base and passes now, and ${describeSuite(state)}`;
  },
  wording: {
    noun: 'a repair',
    proof: 'a command that runs no tests failed before the change and passes now',
    noProofAsked: 'The user asks for no command that proves the repair.',
    proofRequired: 'A check that fails now must pass.',
    proofPromise: 'A check fails before the repair and passes after it',
    untested: 'This project has no tests, so nothing shows that it behaves as before.',
  },
};
