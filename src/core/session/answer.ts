// A question claims nothing about the files, so its result has no checklist.
import type { NextStep, RunResult } from '../domain/result';
import type { RunState } from '../domain/state';
import { LABELS } from './headline';
import { resumeSteps } from './next-steps';

const NOT_ANSWERED = 'not answered';

export function isQuestion({ mode, stop }: RunState): boolean {
  return mode === 'ask' || stop?.answered === true;
}

/** The result with all that speaks of a proof taken out. */
export function asAnswer(state: RunState, result: RunResult): RunResult {
  const isAnswered = state.stop?.answered === true;
  const label = isAnswered ? LABELS.answered : NOT_ANSWERED;
  return {
    ...result,
    verdict: 'unverified',
    outcome: isAnswered ? 'answered' : 'unverified',
    label,
    headline: label,
    checks: [],
    report: {
      why: state.stop?.detail ?? result.report.why,
      met: [],
      unmet: [],
      notes: { confirmed: [], notDone: [] },
      modelSummary: result.report.modelSummary,
    },
    nextSteps: isAnswered ? stepsForChanges(result) : resumeSteps(state),
  };
}

function stepsForChanges({ changedFiles }: RunResult): NextStep[] {
  if (changedFiles.length === 0) return [];
  const text = 'The run has also changed files. Verify them to have a verdict on them.';
  return [{ type: 'verify', offerFresh: false, text }, { type: 'undo' }];
}
