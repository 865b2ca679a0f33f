// The lines of --json. Their fields are a promise to scripts: add to them, and never change one.
import { describeCheck } from '../core/domain/checks';
import type { Explanation } from '../core/domain/explanation';
import type { RunResult } from '../core/domain/result';
import type { RunListing } from '../core/domain/session';
import type { RunState, Turn } from '../core/domain/state';
import { listedNames, printableText } from '../core/util/wording';
import { adviceFor, commandsFor } from './next-steps';
import { capitalised, indented } from './terminal';

export function startLine({ id, options }: RunState): object {
  return { type: 'run', runId: id, testCommand: options.testCommand };
}

export function listingLine(listing: RunListing): object {
  const { id, kind, goal, startedAt, headline, stopReason, turns, changedFiles } = listing;
  return {
    type: 'run',
    runId: id,
    kind,
    goal,
    startedAt,
    headline,
    stopReason,
    turns,
    changedFiles,
  };
}

export function turnLine({ number, text, actions }: Turn, isLeft: boolean): object {
  const calls = actions.map(({ call, status }) => ({
    name: call.name,
    arguments: call.arguments,
    status,
  }));
  return { type: 'turn', number, text, calls, left: isLeft || undefined };
}

export function resultLine(state: RunState, result: RunResult, explanation?: Explanation): object {
  const { runId, verdict, stopReason, headline, checks, changedFiles, counts, cost } = result;
  return {
    type: 'result',
    runId,
    verdict,
    kind: state.mode === 'ask' || result.outcome === 'answered' ? 'answer' : result.kind,
    stopReason,
    headline,
    summary: summaryOf(result),
    checks: checks.map(({ id, status, detail, findings }) => ({ id, status, detail, findings })),
    plan: result.plan,
    changedFiles,
    counts,
    cost,
    sandbox: result.sandbox,
    strength: result.strength,
    usage: {
      inputTokens: state.totals.inputTokens,
      outputTokens: state.totals.outputTokens,
      cachedTokens: state.totals.cachedTokens,
    },
    hunks: explanation?.hunks.map(({ file, line, label, tests }) => ({ file, line, label, tests })),
    hints: explanation?.hints,
  };
}

function summaryOf({ headline, report, nextSteps, changedFiles }: RunResult): string {
  const { why, met, unmet, notes, modelSummary } = report;
  const confirmed = [...met.map(describeCheck), ...notes.confirmed.map(describeNote)];
  if (changedFiles.length > 0) confirmed.unshift(`Changed: ${listedNames(changedFiles, 20)}.`);
  const notDone = [...unmet.map(describeCheck), ...notes.notDone.map(describeNote)];

  const lines = [
    `${capitalised(headline)}. ${why}`,
    ...titledList('Confirmed', confirmed),
    ...titledList('Not done', notDone),
    ...titledList('Next', [...adviceFor(nextSteps), ...commandsFor(nextSteps)]),
  ];
  if (modelSummary) lines.push("In the model's own words:", ...indented(modelSummary, '> '));
  return printableText(lines.join('\n'));
}

function describeNote(note: string): string {
  return `The model notes: ${note}`;
}

function titledList(title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  return [`${title}:`, ...items.map((item) => `- ${item}`)];
}
