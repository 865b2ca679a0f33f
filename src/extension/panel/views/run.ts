import type { Explanation, HunkLabel } from '../../../core/domain/explanation';
import type { RunListing, RunResult, Session } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import { counted } from '../../../core/domain/wording';
import { type ChangesView, isBusy, type LabelsView, type Parts, type Reply, type ReportView, type RunView, STATUS_WORDS, type Verdict } from '../../../protocol';
import type { Operation } from '../actions';
import { clip, oneLine, sample } from './bounds';
import { checkView } from './checks';
import { STOP_TITLES } from './timeline';

const LISTED_FILES = 100;
const LISTED_HUNKS = 100;
const DOING = { run: 'working', verify: 'verifying', undo: 'undoing' };
const WENT_STALE = 'Something has changed since the checks were met. Verify again, or take that change back.';
/** The hunks that a reviewer must read hardest come first. */
const LABEL_ORDER: HunkLabel[] = ['not-needed', 'not-examined', 'needed', 'needed-to-build'];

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
      kind: state.kind,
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

export function listingView({ id, kind, goal, startedAt, headline, turns, changedFiles }: RunListing): Reply<'runs'>[number] {
  const facts = [...(kind === 'fix' ? [counted(turns, 'turn')] : []), counted(changedFiles.length, 'file')];
  return { id, goal: oneLine(goal), startedAt, verdict: { text: headline, tone: toneOf(headline) }, facts: facts.join(' · ') };
}

function verdictOf({ headline, checks }: RunResult, { operation, waiting }: Circumstances): Verdict {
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
    ...Object.entries(counts).map(([label, count]) => ({ label, value: count.toLocaleString('en') })),
    ...(cost === undefined ? [] : [{ label: 'Cost', value: cost.toFixed(4) }]),
    ...(options.model ? [{ label: 'Model', value: options.model }] : []),
    ...(options.scope.length ? [{ label: 'Scope', value: options.scope.join(', ') }] : []),
  ];
}

function reportOf({ kind, stop }: RunState, { report, verdict, headline, checks }: RunResult): ReportView {
  const ending = stop ? STOP_TITLES[stop.reason] : 'Interrupted';
  const common = {
    title: kind === 'check' ? 'Result' : ending,
    modelSummary: report.modelSummary && clip(report.modelSummary),
    canContinue: kind === 'fix' && stop?.reason !== 'finished',
    modelFailed: stop?.reason === 'model-error',
  };
  // This comes and goes as the user types, so it stays as short as the report that it replaces.
  if (toneOf(headline) === 'stale') return { ...common, why: WENT_STALE, confirmed: [], notDone: [], next: [] };

  // The report names a check by its id, and the checklist above it by its title.
  const titled = (line: string): string => {
    const check = checks.find(({ id, status, detail }) => line === `${id} (${status}): ${detail}`);
    return check ? `${check.title} (${STATUS_WORDS[check.status]}): ${check.detail}` : line;
  };
  const clipAll = (lines: string[]): string[] => lines.slice(0, 50).map((line) => clip(titled(line), 2000));
  return {
    ...common,
    why: clip(report.why),
    confirmed: verdict === 'verified' ? [] : clipAll(report.confirmed),
    notDone: clipAll(report.notDone),
    next: clipAll(report.next),
  };
}

function changesOf(state: RunState, { changedFiles }: RunResult): ChangesView | null {
  if (!changedFiles.length && !state.lastUndo) return null;
  const compared = new Map(state.comparisons.get(state.snapshot)?.changes.map((change) => [change.path, change]));
  const undoable = (path: string): boolean => state.edits.has(path);
  const inReview = (path: string): boolean => undoable(path) && !state.reviews.get(path)?.done;
  const changeOf = (path: string): 'added' | 'modified' | 'deleted' => {
    const steps = state.edits.get(path) ?? [compared.get(path)];
    if (steps.at(-1)?.after === null) return 'deleted';
    return steps[0]?.before === null ? 'added' : 'modified';
  };
  return {
    files: sample(changedFiles, LISTED_FILES, (path) => ({ path, change: changeOf(path), inReview: inReview(path), undoable: undoable(path) })),
    version: state.snapshot,
    canKeep: changedFiles.some(inReview),
    canUndo: changedFiles.some(undoable),
    canRedo: state.lastUndo !== undefined,
  };
}

function labelsOf(state: RunState, { checks }: RunResult, explanation: Explanation | undefined, running: boolean): LabelsView | null {
  const proven = checks.some(({ id, status }) => id === 'fix-proven' && status === 'pass');
  const current = explanation?.snapshot === state.snapshot && state.unsaved.length === 0;
  // Labels for other contents are kept, and marked, only until new ones can be had.
  const { hunks = [], hints = [] } = (current || !proven ? explanation : undefined) ?? {};
  if (!hunks.length && !hints.length && (current || !proven)) return null;

  const labelled = (label: HunkLabel): typeof hunks => hunks.filter((hunk) => hunk.label === label);
  const outdated = proven ? 'offered' : 'stale';
  const atRest = current ? 'current' : outdated;
  return {
    state: running ? 'running' : atRest,
    counts: Object.fromEntries(LABEL_ORDER.map((label) => [label, labelled(label).length])) as LabelsView['counts'],
    hunks: sample(LABEL_ORDER.flatMap(labelled), LISTED_HUNKS, ({ file, line, label, tests, note }) => ({ file, line, label, note, tests: sample(tests, 3, String) })),
    hints: hints.slice(0, 10).map((hint) => ({ ...hint, literal: oneLine(hint.literal) })),
  };
}
