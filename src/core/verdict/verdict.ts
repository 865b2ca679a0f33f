import type { Check } from '../domain/checks';
import type { KindName } from '../domain/options';
import type { RunContext } from '../evidence';
import { judge } from '../kinds';
import { consultUser } from './consult';
import { waiveAccepted } from './decisions';
import { askForKind, isWorthProposing } from './proposed-kind';
import { type Claim, obstaclesIn, type Situation, whoseTurn, whoseTurnAfterRefusal } from './turn';

export interface VerdictRequest {
  /** Runs whatever the checks need, on the files as they are now. */
  gather: () => Promise<unknown>;
  signal: AbortSignal;
  /** Globs of the test files whose changes the user has accepted in advance. */
  acceptTestChanges: string[];
  /** Absent when the files are judged with no model. */
  claim?: Claim;
}

export type Verdict =
  /** Nothing stands in the way. */
  | { type: 'clear'; checks: Check[] }
  /** The model has more to do. `refusal` is what the user said, if they refused a waiver. */
  | { type: 'rejected'; obstacles: Check[]; refusal?: string }
  /** Nobody who is here can remove what is left. */
  | { type: 'unresolved'; obstacles: Check[] }
  /** The model proposes another kind, and nobody is here to grant it. */
  | { type: 'kind-proposed'; kind: KindName }
  /** The user sent a message that the model has not seen, so its claim is out of date. */
  | { type: 'interrupted' };

/** Gathers, judges and consults the user, and starts over whenever an answer changes something. */
export async function reachVerdict(run: RunContext, request: VerdictRequest): Promise<Verdict> {
  const { state } = run.log;
  const { claim, signal } = request;
  for (;;) {
    await request.gather();
    await waiveAccepted(run, judge(state), request.acceptTestChanges);
    if (claim && state.unread) return { type: 'interrupted' };

    const checks = judge(state);
    const situation = situationOf(run, claim);
    const obstacles = obstaclesIn(checks, situation);
    if (obstacles.length === 0) return { type: 'clear', checks };
    if (claim?.proposal && isWorthProposing(state, claim.proposal.kind, obstacles)) {
      const answer = await askForKind(run, claim.proposal, signal);
      if (answer.type === 'changed') continue;
      if (answer.type === 'refused') return { type: 'rejected', obstacles, refusal: answer.text };
      return { type: 'kind-proposed', kind: claim.proposal.kind };
    }
    const party = whoseTurn(obstacles, situation);
    if (party === 'model') return { type: 'rejected', obstacles };
    if (party === 'nobody') return { type: 'unresolved', obstacles };

    const response = await consultUser(run, obstacles, { plea: claim?.plea, signal });
    if (response.type === 'changed') continue;
    if (response.type === 'refused' && whoseTurnAfterRefusal(obstacles, situation) === 'model') {
      return { type: 'rejected', obstacles, refusal: response.text };
    }
    return { type: 'unresolved', obstacles };
  }
}

function situationOf({ log, host }: RunContext, claim: Claim | undefined): Situation {
  return {
    claim,
    hasUser: host.user !== undefined,
    hasTests: Boolean(log.state.options.testCommand),
    hasUnsavedFiles: log.state.unsaved.length > 0,
  };
}
