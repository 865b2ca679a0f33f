// Each next step of a result, as a button.
import { type Check, isMet, PROOF_CHECK } from '../../../core/domain/checks';
import { sameVersion } from '../../../core/domain/files';
import { OPINION_CHECK } from '../../../core/domain/opinion';
import type { FileUnderReview } from '../../../core/domain/review';
import type { NextStep, RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import { kindNamed, opinionOf } from '../../../core/session';
import type { PlainAction, StepView } from '../../../protocol';
import { clip } from './bounds';

export interface EndedRun {
  state: RunState;
  result: RunResult;
  review: readonly FileUnderReview[];
}

export function actionStep(label: string, action: PlainAction): StepView {
  return { label, command: { type: 'do', action } };
}

const RESUME = actionStep('Resume', 'resume');
const VERIFY_AGAIN = actionStep('Verify again', 'verify');
const CHANGE_COMMAND = actionStep('Change the test command', 'nameTestCommand');
const REQUIRE_PROOF = actionStep('Require a proof', 'requireProof');
const UNDO: StepView = { label: 'Undo', command: { type: 'undo' } };
const SETTLE: StepView[] = [
  { label: 'It took effect', command: { type: 'settle', outcome: 'done' } },
  { label: 'It did not', command: { type: 'settle', outcome: 'failed' } },
];
const READ_OPINION: StepView = {
  label: 'Read its tests',
  command: { type: 'open-text', source: { of: 'opinion' } },
};

export function stepsOf(run: EndedRun): StepView[] {
  const { state, result } = run;
  // This comes and goes as the user types, so it takes no more room than what it replaces.
  if (result.outcome === 'stale') return [VERIFY_AGAIN];

  // Its card has the buttons.
  if (result.plan) return [];

  const steps = result.nextSteps.flatMap((step): StepView[] => {
    const button = buttonFor(step, run);
    return button ? [{ ...button, hint: step.text && clip(step.text, 500) }] : [];
  });
  // Verifying a run that had stopped short ends it anew, and the model can still take it up.
  if (state.mode === 'fix' && result.outcome === 'unverified') steps.push(RESUME);
  if (state.options.testCommand && result.checks.some(failsAsWhole)) steps.push(CHANGE_COMMAND);
  if (result.stopReason === 'model-error') {
    steps.push(actionStep('Choose a model', 'chooseModel'));
  }
  const distinct = steps.filter(
    ({ label }, index) => steps.findIndex((other) => other.label === label) === index,
  );
  return distinct.toSorted(
    (a, b) => Number(a.label === UNDO.label) - Number(b.label === UNDO.label),
  );
}

/** With no test to blame, the test command itself may be wrong. */
function failsAsWhole({ id, status, tests = [] }: Check): boolean {
  const isInTheWay = status === 'fail' || status === 'unavailable';
  return id === 'tests-pass' && isInTheWay && tests.length === 0;
}

function buttonFor(step: NextStep, run: EndedRun): StepView | undefined {
  switch (step.type) {
    case 'review':
      return reviewStep(run);
    case 'resume':
      return RESUME;
    case 'set-kind':
      return {
        label: `Verify as ${kindNamed(step.kind).wording.noun}`,
        command: { type: 'set-kind', kind: step.kind },
      };
    case 'name-base':
      return actionStep('Choose a base', 'verifySince');
    case 'name-test-command':
      return actionStep('Name a test command', 'nameTestCommand');
    case 'save':
      return actionStep('Save and verify', 'verify');
    case 'mend':
      return VERIFY_AGAIN;
    case 'verify':
      return step.text === undefined ? undefined : actionStep('Verify', 'verify');
    case 'undo':
      return run.review.length > 0 ? UNDO : undefined;
    // These are on the row that they are about.
    case 'accept-plan':
    case 'settle':
    case 'waive':
    case 'waive-proof':
    case 'second-opinion':
    case 'read-opinion':
      return undefined;
  }
}

function reviewStep({ state, result, review }: EndedRun): StepView | undefined {
  const label = 'Review the changes';
  const [path] = result.changedFiles;
  if (state.mode === 'check' && path) return { label, command: { type: 'open-diff', path } };
  const isPending = review.some(({ hunks }) =>
    hunks.some(({ decision }) => decision === 'pending'),
  );
  return isPending ? actionStep(label, 'review') : undefined;
}

/** The buttons on a check's own row. */
export function stepsOfCheck(check: Check, state: RunState): StepView[] {
  const { id, status } = check;
  if (id === PROOF_CHECK && state.options.noProof && isMet(check)) return [REQUIRE_PROOF];
  if (id === 'no-unknown-actions' && status === 'fail') return SETTLE;
  return id === OPINION_CHECK ? opinionSteps(state) : [];
}

function opinionSteps(state: RunState): StepView[] {
  const files = opinionOf(state)?.files ?? [];
  if (files.length === 0) return [];
  // By contents, since a file whose name was taken is added under another.
  const changes = state.comparisons.get(state.snapshot)?.changes ?? [];
  const isAdded = files.every((file) =>
    changes.some(({ after }) => sameVersion(after, file.after)),
  );
  if (isAdded) return [READ_OPINION];
  return [READ_OPINION, actionStep('Add to the project', 'addOpinionTests')];
}
