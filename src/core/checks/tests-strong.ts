import type { Check } from '../domain/checks';
import type { RunState } from '../domain/state';
import { type MeasuredStrength, type Strength, sumUp } from '../domain/strength';
import { finding, unavailable, unlessWaived } from './findings';
import { isFinished, strengthOf } from './measured-strength';
import { inputsOnceTestsPass } from './proof-inputs';
import type { Outcome, Rule } from './rule';
import { describeStrength, HOW_TO_STRENGTHEN, listWeakSpots, weakSpots } from './strength-wording';

const ID = 'tests-strong';

/** The check that `--min-strength` adds. */
export function strengthChecks({ options: { minStrength } }: RunState): Rule[] {
  if (minStrength === undefined) return [];
  const judge: Rule['judge'] = (state, earlier) => judgeState(state, earlier, minStrength);
  return [{ id: ID, title: 'The tests catch planted faults', judge }];
}

function judgeState(state: RunState, earlier: readonly Check[], least: number): Outcome {
  const inputs = inputsOnceTestsPass(state, ID, earlier);
  if ('status' in inputs) return inputs;
  const measured = strengthOf(state);
  if (!measured) {
    return { status: 'pending', detail: 'No fault has been planted yet.', strength: 'needed' };
  }
  const outcome = judgeMeasured(state, measured, least);
  const canGoOn = outcome.status === 'unavailable' && !isFinished(measured);
  return { ...outcome, strength: canGoOn ? 'needed' : 'used' };
}

/** A line that no test runs counts as one fault that got through. */
export function judgeMeasured(state: RunState, measured: MeasuredStrength, least: number): Outcome {
  const strength = sumUp(measured);
  const { planted, caught, unrun, notExamined, gap } = strength;
  const total = planted + unrun.length + notExamined.length;
  const sum = describeStrength(strength);
  if (total === 0) {
    const isKnown = gap === undefined || least === 0;
    return isKnown ? { status: 'pass', detail: sum } : unavailable(state, ID, { detail: sum });
  }

  const reaches = (count: number): boolean => count * 100 >= least * total;
  const percent = (count: number): string => `${Math.floor((count * 100) / total)}%`;
  const isExact = notExamined.length === 0;
  const detailWith = (bound: string, count: number): string =>
    `${sum} That is ${isExact ? '' : bound}${percent(count)}, and ${least}% is asked for.`;
  if (reaches(caught)) return { status: 'pass', detail: detailWith('at least ', caught) };
  const atBest = caught + notExamined.length;
  if (reaches(atBest)) return unavailable(state, ID, { detail: detailWith('at least ', caught) });
  return tooWeak(state, strength, detailWith('at most ', atBest));
}

function tooWeak(state: RunState, strength: Strength, detail: string): Outcome {
  const spots = weakSpots(strength);
  const [first] = spots;
  const found = finding(state, {
    kind: 'weak-tests',
    summary: detail,
    files: [...new Set(spots.map(({ file }) => file))],
    location: first && { file: first.file, line: first.line },
    identity: spots,
  });
  const remedy = {
    action: HOW_TO_STRENGTHEN,
    userDecidesIf: 'the faults that are left cannot change what the code does',
    failures: listWeakSpots(strength),
  };
  return unlessWaived({ status: 'fail', detail, remedy }, [found]);
}
