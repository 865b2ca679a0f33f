import type { RunListing, RunResult, Session } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import { counted } from '../../../core/util/wording';
import { isBusy, type Parts, type Reply, type RunView, type Verdict } from '../../../protocol';
import { oneLine } from '../../wording';
import type { Operation } from '../actions';
import { clip } from './bounds';
import { changesOf } from './changes';
import { checkView } from './checks';
import { labelsOf } from './labels';
import { reportOf } from './report';

const DOING = { run: 'working', verify: 'verifying', undo: 'undoing' };

export interface Circumstances {
  folder?: string;
  operation: Operation | null;
  waiting: boolean;
}

export function runParts(session: Session, now: Circumstances): Partial<Parts> {
  const { state } = session;
  const result = session.result();
  const busy = isBusy(now.operation);
  return {
    run: {
      id: state.id,
      kind: state.mode,
      goal: clip(state.goal),
      folder: now.folder,
      verdict: verdictOf(result, now),
      counters: countersOf(state, result),
      turns: state.totals.turns,
    },
    checks: result.checks.map(checkView),
    notes: state.notes ?? null,
    unread: state.unread && now.operation === 'run',
    report: busy ? null : reportOf(state, result),
    changes: changesOf(state, result),
    labels: busy ? null : labelsOf(state, result, session.explanation, now.operation === 'explain'),
  };
}

export function listingView({
  id,
  kind,
  goal,
  startedAt,
  headline,
  turns,
  changedFiles,
}: RunListing): Reply<'runs'>[number] {
  const facts = [
    ...(kind === 'fix' ? [counted(turns, 'turn')] : []),
    counted(changedFiles.length, 'file'),
  ];
  return {
    id,
    goal: oneLine(goal),
    startedAt,
    verdict: { text: headline, tone: toneOf(headline) },
    facts: facts.join(' · '),
  };
}

function verdictOf(
  { headline, checks }: RunResult,
  { operation, waiting }: Circumstances,
): Verdict {
  if (waiting) return { text: 'waiting for you', tone: 'waiting' };
  if (operation && operation !== 'explain') return { text: DOING[operation], tone: 'working' };
  const unsaid = checks.some(({ status }) => status === 'waived') && !headline.includes('waiver');
  return { text: unsaid ? `${headline}, with a waiver` : headline, tone: toneOf(headline) };
}

function toneOf(headline: string): Verdict['tone'] {
  if (headline.startsWith('verified')) return headline.includes('waiver') ? 'waived' : 'verified';
  if (headline.startsWith('stale')) return 'stale';
  return headline.startsWith('not verified') ? 'unverified' : 'neutral';
}

function countersOf({ totals, options }: RunState, { cost }: RunResult): RunView['counters'] {
  const counts = {
    Turns: totals.turns,
    'Tool calls': totals.toolCalls,
    'Model requests': totals.modelRequests,
    'Tokens in': totals.inputTokens,
    'Tokens out': totals.outputTokens,
    'Risky actions approved': totals.risky,
    'Finishes rejected': totals.rejections,
  };
  return [
    ...Object.entries(counts).map(([label, count]) => ({
      label,
      value: count.toLocaleString('en'),
    })),
    ...(cost === undefined ? [] : [{ label: 'Cost', value: cost.toFixed(4) }]),
    ...(options.model ? [{ label: 'Model', value: options.model }] : []),
    ...(options.scope.length ? [{ label: 'Scope', value: options.scope.join(', ') }] : []),
  ];
}
