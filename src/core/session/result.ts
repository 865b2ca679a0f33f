import { openFindings, unknownActions } from '../checks';
import { judge } from '../kinds';
import { type Check, isMet } from '../domain/checks';
import type { StopReason } from '../domain/events';
import type { RunResult } from '../domain/session';
import type { RunState } from '../domain/state';
import { listedNames } from '../util/wording';
import { changedFiles, costOf } from '../state';

const WAYS_ON: Record<StopReason, string[]> = {
  finished: [],
  blocked: ['Resume with a message that removes the obstacle.'],
  'needs-user': [],
  stalled: ['Resume with a hint, or with a stronger model.'],
  budget: ['Resume to go on with a fresh budget.'],
  cancelled: ['Resume to go on where it stopped.'],
  'model-error': ['Resume once the model service works, or with another model.'],
  'journal-error': ['Free some disk space or mend the store, then resume.'],
};

export function resultOf(state: RunState): RunResult {
  const { id, stop, totals, notes } = state;
  const checks = judge(state);
  const verified = stop?.reason === 'finished' && checks.every(isMet);
  const outdated = stop?.reason === 'finished' && checks.some(({ status }) => status === 'stale');
  const comparison = state.comparisons.get(state.snapshot);
  const stillChanged = comparison && new Set(comparison.changes.map(({ path }) => path));
  const files = changedFiles(state).filter((path) => stillChanged?.has(path) ?? true);
  const describe = ({ id: check, status, detail }: Check): string =>
    `${check} (${status}): ${detail}`;
  const asTheModels = (list: string[] = []): string[] =>
    verified ? [] : list.map((note) => `The model notes: ${note}`);
  return {
    runId: id,
    verdict: verified ? 'verified' : 'unverified',
    stopReason: stop?.reason,
    headline: outdated ? 'stale' : headlineOf(state, checks, verified),
    report: {
      why: outdated
        ? 'The files are no longer those that were judged.'
        : (stop?.detail ?? 'The run has not stopped, or was cut off.'),
      confirmed: [
        ...(files.length > 0 ? [`Changed: ${listedNames(files, 20)}.`] : []),
        ...checks.filter(isMet).map(describe),
        ...asTheModels(notes?.confirmed),
      ],
      notDone: [
        ...checks.filter((check) => !isMet(check)).map(describe),
        ...asTheModels(notes && [...notes.open, ...notes.next]),
      ],
      next: verified
        ? files.length > 0
          ? ['Review the diff: verified does not mean correct.']
          : []
        : waysOn(state, checks, files),
      modelSummary: stop?.modelSummary,
    },
    checks,
    changedFiles: files,
    counts: {
      turns: totals.turns,
      toolCalls: totals.toolCalls,
      modelRequests: totals.modelRequests,
    },
    cost: costOf(totals, state.options),
  };
}

function headlineOf({ stop, options }: RunState, checks: Check[], verified: boolean): string {
  if (verified)
    return checks.some(({ status }) => status === 'waived')
      ? 'verified, with a waiver'
      : 'verified';
  const untested =
    stop?.reason === 'finished' &&
    !options.testCommand &&
    !checks.some(({ status }) => status === 'fail');
  return untested ? 'done, untested' : 'not verified';
}

function waysOn(state: RunState, checks: Check[], files: string[]): string[] {
  const { stop, mode: kind, options } = state;
  if (kind === 'check' && state.snapshot === state.base)
    return [
      'No file differs from the base. To judge committed work, name an earlier revision as the base.',
    ];
  const has = (status: Check['status']): boolean => checks.some((check) => check.status === status);
  const byReason = kind === 'check' ? [] : stop ? WAYS_ON[stop.reason] : WAYS_ON.cancelled;
  const judged = (stop?.reason === 'finished' || stop?.reason === 'needs-user') && !has('stale');
  return [
    ...byReason,
    kind === 'fix' &&
      stop?.reason === 'needs-user' &&
      'Resume with your answer, or with what to do instead.',
    unknownActions(state).length > 0 && 'Say whether the interrupted action took effect.',
    !has('stale') &&
      (judged || files.length > 0) &&
      openFindings(checks).length > 0 &&
      'Waive what you accept, and verify again.',
    judged &&
      has('fail') &&
      'Mend what fails, and verify again. If the cause was outside the files, ask for fresh test runs.',
    judged &&
      has('unavailable') &&
      (options.testCommand
        ? 'Mend the set-up, and verify again.'
        : 'Review the diff, or name a test command and verify.'),
    state.unsaved.length > 0
      ? 'Save your files, and verify again.'
      : !judged && files.length > 0 && 'Verify the files as they are.',
    kind === 'fix' && files.length > 0 && 'Undo the changes.',
  ].filter((way) => typeof way === 'string');
}
