import { openFindings, unknownActions } from '../checks';
import { type Check, type CheckStatus, isMet } from '../domain/checks';
import type { StopReason } from '../domain/events';
import type { NextStep, RunResult } from '../domain/result';
import type { RunState } from '../domain/state';

type Judgement = Pick<RunResult, 'verdict' | 'outcome' | 'checks' | 'changedFiles'>;

const HOW_TO_RESUME: Record<Exclude<StopReason, 'finished'>, string> = {
  blocked: 'Resume with a message that removes the obstacle.',
  'needs-user': 'Resume with your answer, or with what to do instead.',
  stalled: 'Resume with a hint, or with a stronger model.',
  budget: 'Resume to go on with a fresh budget.',
  cancelled: 'Resume to go on where it stopped.',
  'model-error': 'Resume once the model service works, or with another model.',
  'journal-error': 'Free some disk space or mend the store, then resume.',
};
const REVIEW: NextStep = {
  type: 'review',
  text: 'Review the diff: verified does not mean correct.',
};
const NAME_BASE: NextStep = {
  type: 'name-base',
  text: 'No file differs from the base. To judge committed work, name an earlier revision as the base.',
};

export function nextStepsOf(state: RunState, judgement: Judgement): NextStep[] {
  const hasChanges = judgement.changedFiles.length > 0;
  if (judgement.verdict === 'verified') return hasChanges ? [REVIEW] : [];
  if (state.mode === 'check' && state.snapshot === state.base) return [NAME_BASE];

  const steps = resumeSteps(state);
  if (unknownActions(state).length > 0) {
    steps.push({ type: 'settle', text: 'Say whether the interrupted action took effect.' });
  }
  steps.push(...waiveSteps(state, judgement), ...verifySteps(state, judgement));
  if (state.mode === 'fix' && hasChanges) steps.push({ type: 'undo', text: 'Undo the changes.' });
  return steps;
}

export function resumeSteps({ mode, stop }: RunState): NextStep[] {
  // A run that crashed has no stop, and goes on like one that was cancelled.
  const stopReason = stop?.reason ?? 'cancelled';
  if (mode === 'check' || stopReason === 'finished') return [];
  return [{ type: 'resume', text: HOW_TO_RESUME[stopReason] }];
}

function waiveSteps(state: RunState, { outcome, checks, changedFiles }: Judgement): NextStep[] {
  const findings = openFindings(checks.filter((check) => !isMet(check)));
  if (findings.length === 0 || outcome === 'stale') return [];
  const hasCurrentChanges = changedFiles.length > 0 && !hasStatus(checks, 'stale');
  if (!wasJudged(state, checks) && !hasCurrentChanges) return [{ type: 'waive', findings }];
  return [{ type: 'waive', findings, text: 'Waive what you accept, and verify again.' }];
}

function verifySteps(state: RunState, { checks, changedFiles }: Judgement): NextStep[] {
  const judged = wasJudged(state, checks);
  const hasChanges = changedFiles.length > 0;
  const offerFresh = checks.some(({ id, status }) => id === 'tests-pass' && status === 'fail');
  const verify = (text?: string): NextStep => ({ type: 'verify', offerFresh, text });

  const steps: NextStep[] = [];
  if (judged && hasStatus(checks, 'fail')) {
    const advice = 'If the cause was outside the files, ask for fresh test runs.';
    steps.push({ type: 'mend', text: `Mend what fails, and verify again. ${advice}` });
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

/** Whether the run ended with a judgement of the files as they are now. */
function wasJudged({ stop }: RunState, checks: Check[]): boolean {
  const endedWithJudgement = stop?.reason === 'finished' || stop?.reason === 'needs-user';
  return endedWithJudgement && !hasStatus(checks, 'stale');
}

function hasStatus(checks: Check[], wanted: CheckStatus): boolean {
  return checks.some(({ status }) => status === wanted);
}
