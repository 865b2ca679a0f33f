// The rows of the checklist that are no checks.
import type { RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import type { Strength } from '../../../core/domain/strength';
import { describeStrength, mayOfferOpinion, weakSpots } from '../../../core/session';
import { counted } from '../../../core/util/wording';
import type { RemarkView } from '../../../protocol';
import { canPlantFaults } from '../../proven';
import type { Operation } from '../actions';
import { clip, sample } from './bounds';
import { actionStep } from './steps';

const LISTED_PLACES = 50;
const PLANTED_FAULTS =
  'Small faults are planted in the changed lines of a scratch copy, to see whether a test notices. That does not change the verdict.';
const SECOND_OPINION =
  'A second model writes tests from the task alone, without seeing the change, and the change has to pass them. It costs about as many tokens again, and it can be wrong.';

export function remarksOf(
  state: RunState,
  result: RunResult,
  operation: Operation | null,
): RemarkView[] {
  if (result.checks.length === 0) return [];
  return [
    strengthRemark(state, result, operation),
    opinionRemark(state, result),
    sandboxRemark(result),
  ].filter((remark) => remark !== undefined);
}

function strengthRemark(
  { unsaved }: RunState,
  result: RunResult,
  operation: Operation | null,
): RemarkView | undefined {
  const { strength } = result;
  if (unsaved.length > 0) return undefined;
  if (operation === 'measure') {
    const steps = [actionStep('Cancel', 'stop')];
    const title = progressOf(strength);
    return { id: 'strength', standing: 'working', title, detail: PLANTED_FAULTS, steps };
  }
  if (strength) return measuredRemark(strength);
  // Faults may be next in line after the labels.
  if (operation === 'explain' || !canPlantFaults(result)) return undefined;
  return {
    id: 'strength',
    standing: 'open',
    title: 'No faults planted',
    detail: PLANTED_FAULTS,
    steps: [actionStep('Plant faults', 'measureStrength')],
  };
}

function progressOf(strength: Strength | undefined): string {
  if (!strength?.notExamined.length) return 'Planting faults';
  const { planted, notExamined } = strength;
  return `Planting fault ${planted + 1} of ${planted + notExamined.length}`;
}

export function measuredRemark(strength: Strength): RemarkView {
  const { planted, caught, survivors, unrun, notExamined, gap } = strength;
  const spots = weakSpots(strength);
  const detail = clip(`${describeStrength(strength)} ${PLANTED_FAULTS}`);
  const goOn = notExamined.length > 0 ? [actionStep('Go on', 'measureStrength')] : [];
  const common = { id: 'strength', detail, steps: goOn } as const;
  const score = `Tests catch ${caught} of ${counted(planted, 'planted fault')}`;
  if (spots.length > 0) {
    return {
      ...common,
      standing: 'weak',
      title: survivors.length > 0 ? score : `No test runs ${counted(unrun.length, 'changed line')}`,
      places: sample(spots, LISTED_PLACES, (spot) => spot),
      steps: [actionStep('Strengthen the tests', 'strengthen'), ...goOn],
    };
  }
  if (notExamined.length > 0) {
    const title = `${counted(notExamined.length, 'fault')} not examined`;
    return { ...common, standing: 'open', title };
  }
  if (planted > 0) return { ...common, standing: 'good', title: score };
  if (gap) return { ...common, standing: 'open', title: 'No fault could be planted' };
  return { ...common, standing: 'settled', title: 'No line to plant a fault in' };
}

/** Once there is an opinion, it is a check. */
function opinionRemark(state: RunState, result: RunResult): RemarkView | undefined {
  if (result.verdict !== 'verified' || !mayOfferOpinion(state)) return undefined;
  const isAdvised = result.nextSteps.some(({ type }) => type === 'second-opinion');
  return {
    id: 'opinion',
    standing: isAdvised ? 'weak' : 'open',
    title: isAdvised ? 'The model is unsure' : 'No second opinion',
    detail: SECOND_OPINION,
    steps: [actionStep(isAdvised ? 'Get a second opinion' : 'Get one', 'askOpinion')],
  };
}

function sandboxRemark({ sandbox, checks }: RunResult): RemarkView | undefined {
  const testsRan = checks.some(({ evidence = [] }) => evidence.length > 0);
  if (!testsRan) return undefined;
  const isLacking = !sandbox.active && sandbox.mode !== 'off';
  return {
    id: 'sandbox',
    standing: isLacking ? 'open' : 'settled',
    title: sandbox.active ? 'Tests ran in a sandbox' : 'Tests ran without a sandbox',
    detail: clip(sandbox.reason),
    steps: [],
  };
}
