import type { Check } from '../../../core/domain/checks';
import type { Report, RunResult } from '../../../core/domain/result';
import type { RunState } from '../../../core/domain/state';
import { kindNamed } from '../../../core/session';
import { counted, listedNames } from '../../../core/util/wording';
import { type ReportView, STATUS_WORDS } from '../../../protocol';
import { clip } from './bounds';
import { STOP_TITLES } from './timeline';

const LISTED_LINES = 50;
const LISTED_FILES = 20;
const ANSWER_CHARACTERS = 20_000;
const WENT_STALE =
  'Something has changed since the checks ran. Verify again, or take that change back.';

export function reportOf(state: RunState, result: RunResult): ReportView {
  const { report, nextSteps } = result;
  const common = {
    title: titleOf(state),
    modelSummary: summaryOf(state, report),
    sandbox: sandboxOf(result),
    canResume: nextSteps.some(({ type }) => type === 'resume'),
    modelFailed: result.stopReason === 'model-error',
  };
  // This comes and goes as the user types, so it stays as short as the report that it replaces.
  if (result.outcome === 'stale') {
    return { ...common, why: WENT_STALE, confirmed: [], notDone: [], next: [] };
  }
  return {
    ...common,
    headline: result.verdict === 'verified' ? clip(result.headline) : undefined,
    why: clip(report.why),
    otherKind: otherKindOf(result),
    confirmed: confirmedLines(result),
    notDone: notDoneLines(report),
    next: bounded(nextSteps.flatMap(({ text }) => text ?? [])),
  };
}

function otherKindOf({ nextSteps }: RunResult): ReportView['otherKind'] {
  const kind = nextSteps.find((step) => step.type === 'set-kind')?.kind;
  return kind && { kind, label: `Verify as ${kindNamed(kind).wording.noun}` };
}

/** An answer in plain text is on show already, as the last turn. */
function summaryOf({ stop, turns }: RunState, { modelSummary }: Report): string | undefined {
  if (!modelSummary || !stop?.answered) return modelSummary && clip(modelSummary);
  return turns.at(-1)?.text === modelSummary ? undefined : clip(modelSummary, ANSWER_CHARACTERS);
}

function sandboxOf({ sandbox, checks }: RunResult): ReportView['sandbox'] {
  const testsRan = checks.some(({ evidence = [] }) => evidence.length > 0);
  if (!sandbox || !testsRan) return undefined;
  return { text: clip(sandbox.reason), isLacking: !sandbox.active && sandbox.mode !== 'off' };
}

function titleOf({ mode, stop }: RunState): string {
  if (mode === 'check') return 'Result';
  if (stop?.answered) return 'Answered';
  return stop ? STOP_TITLES[stop.reason] : 'Interrupted';
}

function confirmedLines({ verdict, changedFiles, report }: RunResult): string[] {
  if (verdict === 'verified') return [];
  const lines = [...report.met.map(checkLine), ...report.notes.confirmed.map(noteLine)];
  if (changedFiles.length > 0) {
    lines.unshift(`Changed: ${listedNames(changedFiles, LISTED_FILES)}.`);
  }
  return bounded(lines);
}

/** Pending checks share a line. One each would only repeat the checklist. */
function notDoneLines({ unmet, notes }: Report): string[] {
  const decided = unmet.filter(({ status }) => status !== 'pending');
  const pending = unmet.length - decided.length;
  const lines = bounded([...decided.map(checkLine), ...notes.notDone.map(noteLine)]);
  if (pending > 0) lines.push(`${counted(pending, 'check')} still pending.`);
  return lines;
}

function checkLine({ title, status, detail }: Check): string {
  return `${title} (${STATUS_WORDS[status]}): ${detail}`;
}

function noteLine(note: string): string {
  return `The model notes: ${note}`;
}

function bounded(lines: string[]): string[] {
  return lines.slice(0, LISTED_LINES).map((line) => clip(line, 2000));
}
