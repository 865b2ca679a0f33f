import { PROOF_CHECK } from '../../../core/domain/checks';
import type { FileUnderReview } from '../../../core/domain/review';
import type { RunListing, RunResult, Session } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import { isPlanning, kindNamed, strengthenedClaimOf, turnStoodAfter } from '../../../core/session';
import { counted } from '../../../core/util/wording';
import {
  isBusy,
  type Parts,
  type Reply,
  type RunView,
  type Tone,
  type Verdict,
} from '../../../protocol';
import { oneLine } from '../../wording';
import type { Operation } from '../actions';
import { attachmentView } from './attachments';
import { clip } from './bounds';
import { changesOf } from './changes';
import { checkView } from './checks';
import { labelsOf } from './labels';
import { planOf } from './plan';
import { remarksOf } from './remarks';
import { reportOf } from './report';
import { stepsOf, stepsOfCheck } from './steps';

const TONES: Record<RunListing['outcome'], Tone> = {
  verified: 'verified',
  'verified-with-waiver': 'waived',
  stale: 'stale',
  untested: 'neutral',
  answered: 'neutral',
  unverified: 'unverified',
  unreadable: 'neutral',
};
const OPERATION_WORDS = { run: 'working', verify: 'verifying', undo: 'undoing' };

const LIVE_ELSEWHERE: Pick<RunView, 'verdict' | 'headline'> = {
  verdict: { text: 'running elsewhere', tone: 'working' },
  headline: 'Another window or a terminal is working on this run. Answer it, or stop it, there.',
};

export interface PanelStatus {
  folder?: string;
  operation: Operation | null;
  review: readonly FileUnderReview[];
  waiting: boolean;
}

export function runParts(session: Session, now: PanelStatus): Partial<Parts> {
  const { state } = session;
  const result = session.result();
  const busy = isBusy(now.operation) || session.isLiveElsewhere;
  const steps = busy ? [] : stepsOf({ state, result, review: now.review });
  return {
    run: {
      id: state.id,
      mode: state.mode,
      goal: clip(state.goal),
      attachments: state.main.taskAttachments?.map(attachmentView),
      folder: now.folder,
      verdict: verdictOf(result, now),
      kind:
        result.checks.length > 0 ? (strengthenedClaimOf(state)?.kind ?? result.kind) : undefined,
      isPlanning: isPlanning(state),
      isLiveElsewhere: session.isLiveElsewhere,
      headline: busy || result.plan ? undefined : headlineOf(state, result),
      steps,
      counters: countersOf(state, result),
      turns: state.totals.turns,
      wayBack: busy || state.mode !== 'fix' ? undefined : { standsAfter: turnStoodAfter(state) },
      ...(session.isLiveElsewhere && LIVE_ELSEWHERE),
    },
    checks: result.checks.map((check) => checkView(check, stepsOfCheck(check, state))),
    remarks: busy ? [] : remarksOf(state, result, now.operation),
    notes: state.notes ?? null,
    unread: state.unread && now.operation === 'run',
    plan: busy ? null : planOf(state, result),
    report: busy || result.plan ? null : reportOf(state, result),
    changes: changesOf(state, result, now.review),
    labels: busy ? null : labelsOf(state, result, session.explanation, now.operation === 'explain'),
  };
}

export function listingView(run: RunListing): Reply<'runs'>[number] {
  const files = counted(run.changedFiles.length, 'file');
  return {
    id: run.id,
    goal: oneLine(run.goal),
    startedAt: run.startedAt,
    verdict: listedVerdict(run),
    facts: run.kind === 'check' ? files : `${counted(run.turns, 'turn')} · ${files}`,
  };
}

function listedVerdict({ isLive, stopReason, outcome, headline }: RunListing): Verdict {
  if (isLive) return { text: 'running', tone: 'working' };
  if (!stopReason && outcome !== 'unreadable') return { text: 'interrupted', tone: 'neutral' };
  return { text: headline, tone: TONES[outcome] };
}

function headlineOf(state: RunState, result: RunResult): string | undefined {
  const { verdict, outcome, kind, checks, nextSteps } = result;
  if (outcome === 'stale') return 'Something has changed since the checks ran.';
  if (verdict !== 'verified') {
    const advice = nextSteps.find(({ text }) => text !== undefined)?.text;
    return advice && clip(advice, 500);
  }
  const proof = checks.find(({ id }) => id === PROOF_CHECK);
  if (proof?.status !== 'pass') return 'You waived the proof, so no test vouches for the change.';
  const claim = state.followUps.length > 0 ? 'In the follow-up, ' : '';
  const earlier = strengthenedClaimOf(state);
  const before = earlier ? `The change was verified ${earlier.words}. ` : '';
  return clip(`${before}${claim}${kindNamed(kind).measured(proof, state)}.`, 500);
}

function verdictOf(
  { outcome, label, checks, plan }: RunResult,
  { operation, waiting }: PanelStatus,
): Verdict {
  if (waiting) return { text: 'waiting for you', tone: 'waiting' };
  if (isBusy(operation)) {
    return { text: OPERATION_WORDS[operation], tone: 'working' };
  }
  if (plan) return { text: label, tone: 'waiting' };
  const hasWaiver = checks.some(({ status }) => status === 'waived');
  const addsWaiver = hasWaiver && outcome !== 'verified-with-waiver';
  return { text: addsWaiver ? `${label}, with a waiver` : label, tone: TONES[outcome] };
}

function countersOf({ totals, options }: RunState, { cost }: RunResult): RunView['counters'] {
  const counts = {
    Turns: totals.turns,
    'Tool calls': totals.toolCalls,
    'Model requests': totals.modelRequests,
    'Tokens in': totals.inputTokens,
    ...(totals.cachedTokens > 0 && { 'Read from the cache': totals.cachedTokens }),
    'Tokens out': totals.outputTokens,
    'Risky actions approved': totals.risky,
    'Finishes rejected': totals.rejections,
  };
  const counters = Object.entries(counts).map(([label, count]) => ({
    label,
    value: count.toLocaleString('en'),
  }));
  if (cost !== undefined) counters.push({ label: 'Cost', value: cost.toFixed(4) });
  if (options.model) counters.push({ label: 'Model', value: options.model });
  if (options.secondOpinion && options.secondModel) {
    counters.push({ label: 'Second model', value: options.secondModel });
  }
  if (options.scope.length > 0) counters.push({ label: 'Scope', value: options.scope.join(', ') });
  return counters;
}
