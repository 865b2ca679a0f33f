// The proofs of the kinds that claim to leave the product's code alone.
import { PROOF_CHECK } from '../domain/checks';
import type { ComparedChange, Comparison } from '../domain/evidence';
import type { InstallMismatch } from '../domain/nature';
import type { RunState } from '../domain/state';
import { listed, listedNames, quoted } from '../util/wording';
import { isAdded, pathsOf } from './changes';
import { notProven } from './claim';
import { unavailable } from './findings';
import { declares } from './renamed-tests';
import { namesOf } from './report-wording';
import { hasPassed } from './reports';
import { comparisonOf, suiteOf } from './requests';
import { AFTER_TESTS_PASS, type Outcome, type Rule, sentences } from './rule';
import { DEPENDENCIES_SHAPE, describeMisfits, DOCS_SHAPE, type Shape, TESTS_SHAPE } from './shapes';

interface Claim {
  shape: Shape;
  /** What alone may change: "documents and comments". */
  subject: string;
  /** What else the claim needs, once the files fit. Undefined if that holds. */
  judgeRest?: (state: RunState, comparison: Comparison) => Outcome | undefined;
}

export const onlyDocsChanged = proofOf({ shape: DOCS_SHAPE, subject: 'documents and comments' });

export const onlyTestsChanged = proofOf({
  shape: TESTS_SHAPE,
  subject: 'tests and their support',
  judgeRest: (state, comparison) =>
    judgeNewTestFiles(state, comparison) ?? judgeHollowTests(state, comparison),
});

export const onlyDependenciesChanged = proofOf({
  shape: DEPENDENCIES_SHAPE,
  subject: 'dependencies',
  judgeRest: judgeInstalls,
});

function proofOf({ shape, subject, judgeRest }: Claim): Rule['judge'] {
  return (state) => {
    const comparison = comparisonOf(state);
    if (!comparison) return AFTER_TESTS_PASS;
    const misfits = describeMisfits(comparison, shape);
    if (misfits !== undefined) {
      return notProven(state, {
        detail: `More than ${subject} changed: ${misfits}.`,
        action: `Change only ${subject}, and put the rest back.`,
        userDecidesIf: 'the task needs the rest',
      });
    }
    const subjects = comparison.changes.filter(shape.isSubject);
    if (subjects.length === 0) {
      return notProven(state, {
        detail: `No ${subject} changed.`,
        action: `Change the ${subject} that the task is about.`,
        userDecidesIf: 'the task needs no such change',
      });
    }
    const others = comparison.changes.filter((change) => !subjects.includes(change));
    const detail = sentences(
      `Only ${subject} changed: ${namesOfFiles(subjects)}.`,
      others.length > 0 ? `Beside them: ${namesOfFiles(others)}.` : undefined,
    );
    return judgeRest?.(state, comparison) ?? { status: 'pass', detail };
  };
}

function namesOfFiles(changes: ComparedChange[]): string {
  return listedNames(pathsOf(changes));
}

/** A green suite says nothing of a test that it does not run. */
function judgeNewTestFiles(state: RunState, { changes }: Comparison): Outcome | undefined {
  if (!state.options.testCommand) return undefined;
  const suite = suiteOf(state);
  if (!suite) return AFTER_TESTS_PASS;
  const added = pathsOf(changes.filter((change) => isAdded(change) && change.role === 'test'));
  const unreached = added.filter((file) => suite.report.unreachedFiles?.includes(file));
  if (unreached.length === 0) return undefined;
  return notProven(state, {
    detail: `The test command runs no test in the new ${listedNames(unreached)}.`,
    action: 'Put the tests where the command finds them, under a name like those of the others.',
    userDecidesIf: 'another command runs them',
  });
}

/** One that is skipped or marked todo does not claim to pass. */
function judgeHollowTests(state: RunState, { testEdits }: Comparison): Outcome | undefined {
  const passing = suiteOf(state)?.report.tests.filter(hasPassed) ?? [];
  const hollow = passing.filter((test) => testEdits?.hollow?.some((each) => declares(each, test)));
  if (hollow.length === 0) return undefined;
  return notProven(state, {
    detail: `No code is run or checked by the new ${namesOf(hollow, 3)}.`,
    action: 'Have each new test call the code and assert on what it gives, or remove it.',
    userDecidesIf: 'the task asks for tests that are still empty',
    tests: hollow,
  });
}

function judgeInstalls(state: RunState, comparison: Comparison): Outcome | undefined {
  const { installMismatches = [] } = comparison;
  const known = installMismatches.filter(({ name }) => name !== undefined);
  if (known.length > 0) {
    return notProven(state, {
      detail: `What is installed does not agree with the change: ${listed(known.map(describeMismatch), 3)}. Install the dependencies, and verify again.`,
      action: "Install the dependencies with the project's package manager.",
      userDecidesIf: 'they cannot be installed here',
    });
  }
  if (installMismatches.length === 0) return undefined;
  const files = listedNames(installMismatches.map(({ file }) => file));
  return unavailable(state, PROOF_CHECK, {
    detail: `Only dependencies changed, but no installed packages could be compared with ${files}.`,
  });
}

function describeMismatch(mismatch: InstallMismatch): string {
  const { file, name = '', wanted, installed, isUnlocked } = mismatch;
  const request = quoted(`${name} ${wanted ?? ''}`.trim());
  if (isUnlocked) return `${quoted(file)} asks for ${request} and the lockfile lacks that version`;
  const asks = wanted === undefined ? 'no longer lists' : 'asks for';
  const found = installed === undefined ? 'none' : quoted(installed);
  return `${quoted(file)} ${asks} ${request} and ${found} is installed`;
}
