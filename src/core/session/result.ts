import { strengthOf } from '../checks';
import { type Check, type CheckStatus, isMet } from '../domain/checks';
import type { Report, RunOutcome, RunResult } from '../domain/result';
import { sandboxResultOf } from '../domain/sandbox';
import type { RunState } from '../domain/state';
import { sumUp } from '../domain/strength';
import { type Judgement, judgementOf } from '../kinds';
import { changedFiles, costOf, isPlanning } from '../state';
import { asAnswer, isQuestion } from './answer';
import { headlineOf, LABELS } from './headline';
import { nextStepsOf } from './next-steps';
import { asPlanning } from './plan-decision';

export function resultOf(state: RunState, judged: Judgement = judgementOf(state)): RunResult {
  const result = resultOfClaim(state, judged);
  if (isPlanning(state)) return asPlanning(state, result);
  return isQuestion(state) ? asAnswer(state, result) : result;
}

function resultOfClaim(state: RunState, { kind, checks, offer }: Judgement): RunResult {
  const { turns, toolCalls, modelRequests } = state.totals;
  const outcome = outcomeOf(state, checks);
  const measured = strengthOf(state);
  const judgement = {
    verdict: isVerified(outcome) ? 'verified' : 'unverified',
    outcome,
    kind: kind.name,
    checks,
    changedFiles: filesStillChanged(state),
  } as const;
  return {
    ...judgement,
    runId: state.id,
    label: LABELS[outcome],
    headline: headlineOf(state, outcome, { kind, checks }),
    stopReason: state.stop?.reason,
    report: reportOf(state, outcome, checks),
    nextSteps: nextStepsOf(state, judgement, offer?.name),
    counts: { turns, toolCalls, modelRequests },
    cost: costOf(state.totals, state.options),
    sandbox: sandboxResultOf(state),
    strength: measured && sumUp(measured),
  };
}

function outcomeOf({ stop, options }: RunState, checks: Check[]): RunOutcome {
  const has = (wanted: CheckStatus): boolean => checks.some(({ status }) => status === wanted);
  if (stop?.reason !== 'finished') return 'unverified';
  if (checks.every(isMet)) return has('waived') ? 'verified-with-waiver' : 'verified';
  if (has('stale')) return 'stale';
  if (!options.testCommand && !has('fail')) return 'untested';
  return 'unverified';
}

export function isVerified(outcome: RunOutcome): outcome is 'verified' | 'verified-with-waiver' {
  return outcome === 'verified' || outcome === 'verified-with-waiver';
}

/** Leaves out the files that the user has put back by hand. */
function filesStillChanged(state: RunState): string[] {
  const comparison = state.comparisons.get(state.snapshot);
  if (!comparison) return changedFiles(state);
  const differing = new Set(comparison.changes.map(({ path }) => path));
  const beforeFollowUp = new Set(state.followUps.at(-1)?.earlierFiles);
  return changedFiles(state).filter((path) => differing.has(path) || beforeFollowUp.has(path));
}

function reportOf(state: RunState, outcome: RunOutcome, checks: Check[]): Report {
  const notes = isVerified(outcome) ? undefined : state.notes;
  return {
    why: explainOutcome(state, outcome),
    met: checks.filter(isMet),
    unmet: checks.filter((check) => !isMet(check)),
    notes: {
      confirmed: notes?.confirmed ?? [],
      notDone: notes ? [...notes.open, ...notes.next] : [],
    },
    modelSummary: state.stop?.modelSummary,
  };
}

function explainOutcome({ stop }: RunState, outcome: RunOutcome): string {
  if (outcome === 'stale') {
    return 'The files or installed packages are no longer those that were judged.';
  }
  return stop?.detail ?? 'The run has not stopped, or was cut off.';
}
