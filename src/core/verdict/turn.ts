// Who acts next on a checklist. These rules route the work; only the checks decide the verdict.
import { openFindings } from '../checks';
import { type Check, type Finding, isMet } from '../domain/checks';
import type { KindName } from '../domain/options';

export type Party = 'model' | 'user' | 'nobody';

/** What the model says when it finishes. */
export interface Claim {
  /** Ids of the checks that it says it cannot meet. */
  cannotMeet: string[];
  /** Its reasons for that, as the user is shown them. */
  plea: string;
  /** Where it says what kind of change it made: that kind, and its account. */
  proposal?: { kind: KindName; summary: string };
}

export interface Situation {
  /** Absent when the files are judged with no model. */
  claim?: Claim;
  hasUser: boolean;
  hasTests: boolean;
  hasUnsavedFiles: boolean;
}

/** What honest work runs into, and more work by the model would not change. */
const USERS_FINDINGS = new Set<Finding['kind']>([
  'preexisting-failure',
  'test-change',
  'unavailable',
]);

/**
 * The checks that stand in the way. Where a project has no tests, those that need tests do not keep
 * the model from finishing. They do withhold the verdict.
 */
export function obstaclesIn(checks: readonly Check[], { claim, hasTests }: Situation): Check[] {
  const unmet = checks.filter((check) => !isMet(check));
  if (!claim || hasTests) return unmet;
  return unmet.filter((check) => check.status !== 'unavailable' || isExtraCheck(check));
}

export function whoseTurn(obstacles: readonly Check[], situation: Situation): Party {
  if (obstacles.length === 0) return 'nobody';
  if (situation.claim) {
    return obstacles.some((check) => isForModel(check, situation)) ? 'model' : 'user';
  }
  // A question is worth the user's time only if the answer could complete the checklist.
  const userCouldComplete = obstacles.every(
    (check) => isUsersDecision(check) || check.id === 'no-unknown-actions',
  );
  return userCouldComplete || situation.hasUnsavedFiles ? 'user' : 'nobody';
}

/** The user has refused to waive the findings. The model cannot make a missing check available. */
export function whoseTurnAfterRefusal(obstacles: readonly Check[], { claim }: Situation): Party {
  const canBeMended = openFindings(obstacles).some(({ kind }) => kind !== 'unavailable');
  return claim && canBeMended ? 'model' : 'nobody';
}

function isForModel(check: Check, { claim, hasUser }: Situation): boolean {
  if (check.status !== 'fail' || check.remedy === undefined) return false;
  if (claim?.cannotMeet.includes(check.id)) return false;
  // With a user at hand, an honest change of expectation costs one card, not three rejections.
  return !(hasUser && isUsersDecision(check));
}

function isUsersDecision({ findings }: Check): boolean {
  return findings?.every(({ kind }) => USERS_FINDINGS.has(kind)) ?? false;
}

function isExtraCheck({ command }: Check): boolean {
  return command !== undefined;
}
