import { mayOfferOpinion, openFindings, unknownActions } from '../checks';
import { type Check, type CheckStatus, type Finding, isMet, PROOF_CHECK } from '../domain/checks';
import type { StopReason } from '../domain/events';
import type { KindName } from '../domain/options';
import type { NextStep, RunResult } from '../domain/result';
import type { RunState } from '../domain/state';
import { kindNamed } from '../kinds';

type ResultSoFar = Pick<RunResult, 'verdict' | 'outcome' | 'checks' | 'changedFiles'>;

const HOW_TO_RESUME: Record<Exclude<StopReason, 'finished'>, string> = {
  blocked: 'Resume with a message that removes the obstacle.',
  'needs-user': 'Resume with your answer, or with what to do instead.',
  stalled: 'Resume with a hint, or with a stronger model.',
  budget: 'Resume to go on with a fresh budget.',
  cancelled: 'Resume to go on where it stopped.',
  'model-error': 'Resume once the model service works, or with another model.',
  'journal-error': 'Free some disk space or mend the store, then resume.',
};
const HOW_TO_GO_ON = 'Go on from there with another message.';
const HOW_TO_WAIVE = {
  waive: 'Waive what you accept, and verify again.',
  'waive-proof': 'As a last resort, accept the change without its proof.',
};
const REVIEW: NextStep = {
  type: 'review',
  text: 'Review the diff: verified does not mean correct.',
};
const NAME_BASE: NextStep = {
  type: 'name-base',
  text: 'No file differs from the base. To judge committed work, name an earlier revision as the base.',
};

/** The step that is most likely right comes first. `offer` is the kind that would fit the change. */
export function nextStepsOf(state: RunState, result: ResultSoFar, offer?: KindName): NextStep[] {
  const hasChanges = result.changedFiles.length > 0;
  if (result.verdict === 'verified') return hasChanges ? [REVIEW, ...opinionSteps(state)] : [];
  if (state.mode === 'check' && state.snapshot === state.base) return [NAME_BASE];

  const otherKind = kindSteps(state, result, offer);
  // Another kind brings other findings, so those of this one are not worth settling.
  const isSurelyOtherKind = otherKind.length > 0 && (offer !== 'refactor' || hasProposal(state));
  const steps = wasJudged(state, result.checks)
    ? [...otherKind, ...resumeSteps(state)]
    : [...resumeSteps(state), ...otherKind];
  if (unknownActions(state).length > 0) {
    steps.push({ type: 'settle', text: 'Say whether the interrupted action took effect.' });
  }
  if (!isSurelyOtherKind) {
    steps.push(...waiveSteps(state, result), ...verifySteps(state, result));
  }
  if (openFindings(result.checks).some(({ kind }) => kind === 'second-opinion')) {
    steps.push({ type: 'read-opinion', text: "Read the second opinion's tests: it can be wrong." });
  }
  if (state.mode === 'fix' && hasChanges) steps.push({ type: 'undo', text: 'Undo the changes.' });
  const isLastResort = ({ type }: NextStep): boolean => type === 'waive-proof';
  return [...steps.filter((step) => !isLastResort(step)), ...steps.filter(isLastResort)];
}

function hasProposal({ stop }: RunState): boolean {
  return stop?.proposedKind !== undefined;
}

function kindSteps({ stop }: RunState, { outcome }: ResultSoFar, offer?: KindName): NextStep[] {
  const kind = stop?.proposedKind ?? offer;
  if (kind === undefined || outcome === 'stale') return [];
  const { noun } = kindNamed(kind).wording;
  if (stop?.proposedKind) {
    return [{ type: 'set-kind', kind, text: `If you agree with the model, verify it as ${noun}.` }];
  }
  const text =
    kind === 'refactor'
      ? `If no behaviour changed, verify it as ${noun}.`
      : `Verify it as ${noun}.`;
  return [{ type: 'set-kind', kind, text }];
}

export function resumeSteps({ mode, stop }: RunState): NextStep[] {
  // A run that crashed has no stop, and goes on like one that was cancelled.
  const stopReason = stop?.reason ?? 'cancelled';
  if (mode === 'check' || stopReason === 'finished') return [];
  const text = stop?.wentBack ? HOW_TO_GO_ON : HOW_TO_RESUME[stopReason];
  return [{ type: 'resume', text }];
}

function opinionSteps(state: RunState): NextStep[] {
  if (!state.stop?.lowConfidence || !mayOfferOpinion(state)) return [];
  const text = 'The model is unsure. A second opinion would write tests from the task alone.';
  return [{ type: 'second-opinion', text }];
}

function waiveSteps(state: RunState, { outcome, checks, changedFiles }: ResultSoFar): NextStep[] {
  const findings = openFindings(checks.filter((check) => !isMet(check)));
  if (outcome === 'stale') return [];
  const hasCurrentChanges = changedFiles.length > 0 && !hasStatus(checks, 'stale');
  const isAdvised = wasJudged(state, checks) || hasCurrentChanges;
  const stepFor = (type: keyof typeof HOW_TO_WAIVE, covered: Finding[]): NextStep[] => {
    const text = isAdvised ? HOW_TO_WAIVE[type] : undefined;
    return covered.length > 0 ? [{ type, findings: covered, text }] : [];
  };
  const ofProof = findings.filter(({ kind }) => kind === 'no-proof');
  const others = findings.filter(({ kind }) => kind !== 'no-proof');
  return [...stepFor('waive', others), ...stepFor('waive-proof', ofProof)];
}

function verifySteps(state: RunState, { checks, changedFiles }: ResultSoFar): NextStep[] {
  const judged = wasJudged(state, checks);
  const hasChanges = changedFiles.length > 0;
  const offerFresh = checks.some(({ id, status }) => id === 'tests-pass' && status === 'fail');
  const verify = (text?: string): NextStep => ({ type: 'verify', offerFresh, text });

  const steps: NextStep[] = [];
  if (judged && hasStatus(checks, 'fail')) {
    steps.push({ type: 'mend', text: howToMend(checks) });
  }
  if (judged && hasStatus(checks, 'unavailable')) {
    if (state.options.testCommand) {
      steps.push({ type: 'mend', text: 'Mend the set-up, and verify again.' });
    } else {
      const text = 'Review the diff, or name a test command and verify.';
      steps.push({ type: 'name-test-command', text });
    }
  }
  if (state.unsaved.length > 0) {
    steps.push({ type: 'save', files: state.unsaved, text: 'Save your files, and verify again.' });
  } else if (!judged && hasChanges) {
    steps.push(verify('Verify the files as they are.'));
  }
  const offersVerify = steps.some(({ type }) => type === 'verify');
  if (!offersVerify && (hasChanges || offerFresh)) steps.push(verify());
  return steps;
}

function howToMend(checks: Check[]): string {
  const [first, second] = checks.filter(({ status }) => status === 'fail');
  const action = first?.id === PROOF_CHECK && !second ? first.remedy?.action : undefined;
  if (action) return `${action} Then verify again.`;
  return 'Mend what fails, and verify again. If the cause was outside the files, ask for fresh test runs.';
}

/** Whether the run ended with a judgement of the files as they are now. */
function wasJudged({ stop }: RunState, checks: Check[]): boolean {
  const endedWithJudgement = stop?.reason === 'finished' || stop?.reason === 'needs-user';
  return endedWithJudgement && !hasStatus(checks, 'stale');
}

function hasStatus(checks: Check[], wanted: CheckStatus): boolean {
  return checks.some(({ status }) => status === wanted);
}
