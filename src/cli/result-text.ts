import type { Check, CheckStatus } from '../core/domain/checks';
import type { Explanation } from '../core/domain/explanation';
import type { Plan } from '../core/domain/plan';
import type { RunResult } from '../core/domain/result';
import type { RunState } from '../core/domain/state';
import type { Strength } from '../core/domain/strength';
import { describeHint, describeLabel, describeStrength, weakSpots } from '../core/session';
import { counted, listed, printableName } from '../core/util/wording';
import { adviceFor, commandsFor } from './next-steps';
import { capitalised, indented, QUOTE_MARGIN, type Style } from './terminal';
import { TURN_CHARACTERS } from './timeline-text';

const MARKS: Record<CheckStatus, { symbol: string; colour: keyof Style }> = {
  pass: { symbol: '✓', colour: 'green' },
  waived: { symbol: '~', colour: 'yellow' },
  fail: { symbol: '✗', colour: 'red' },
  stale: { symbol: '!', colour: 'yellow' },
  pending: { symbol: '·', colour: 'dim' },
  unavailable: { symbol: '?', colour: 'yellow' },
};
const STATUS_WIDTH = 'unavailable'.length;
const WIDEST_ID = 24;
const LISTED_WEAK_SPOTS = 30;

export function resultText(
  state: RunState,
  result: RunResult,
  style: Style,
  explanation?: Explanation,
): string[] {
  const { modelSummary } = result.report;
  const paragraphs = [checkRows(result.checks, style)];
  if (result.plan) paragraphs.push(planText(result.plan));
  if (explanation) paragraphs.push(explanationText(explanation));
  if (result.strength) paragraphs.push(strengthText(result.strength));
  if (modelSummary && !repeatsLastTurn(state)) {
    paragraphs.push(['The model says:', ...indented(modelSummary, QUOTE_MARGIN)]);
  }
  paragraphs.push(verdictText(state, result, style), nextStepsText(result));
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines) => ['', ...lines]);
}

export function planText({ text, kind, scope }: Plan): string[] {
  const files = scope.length > 0 ? `${scope.map(printableName).join(', ')} and tests` : 'any file';
  return ['The plan:', ...indented(text, QUOTE_MARGIN), `Kind: ${kind}`, `Scope: ${files}`];
}

/** An answer in plain text stands right above the result, unless it was too long to print there. */
function repeatsLastTurn({ stop, turns }: RunState): boolean {
  const text = turns.at(-1)?.text;
  return (
    stop?.answered === true && text === stop.modelSummary && (text?.length ?? 0) <= TURN_CHARACTERS
  );
}

function checkRows(checks: Check[], style: Style): string[] {
  const idWidth = Math.min(WIDEST_ID, Math.max(...checks.map(({ id }) => id.length)));
  return checks.map(({ id, status, detail }) => {
    const { symbol, colour } = MARKS[status];
    const mark = style[colour](`${symbol} ${status.padEnd(STATUS_WIDTH)}`);
    return `  ${mark} ${id.padEnd(idWidth)}  ${detail}`;
  });
}

function explanationText({ hunks, hints }: Explanation): string[] {
  return [
    hunks.length > 0 ? 'What the proving tests vouch for:' : 'There is no source hunk to label.',
    ...hunks.map((hunk) => `  ${printableName(hunk.file)}:${hunk.line}  ${describeLabel(hunk)}`),
    ...hints.map((hint) => `  ${printableName(hint.file)}:${hint.line}  ${describeHint(hint)}`),
  ];
}

function strengthText(strength: Strength): string[] {
  const rows = weakSpots(strength).map(
    ({ file, line, text }) => `  ${printableName(file)}:${line}  ${text}`,
  );
  const rest = rows.splice(LISTED_WEAK_SPOTS);
  if (rest.length > 0) rows.push(`  And ${rest.length} more, which --json lists.`);
  return [describeStrength(strength), ...rows];
}

function verdictText(state: RunState, result: RunResult, style: Style): string[] {
  const { verdict, headline, report, changedFiles, counts, sandbox } = result;
  const colour = verdict === 'verified' ? style.green : style.yellow;
  const ending = `${capitalised(headline)}.`;
  const title = style.bold(result.outcome === 'answered' ? ending : colour(ending));
  const lines = [
    `${title} ${report.why}`,
    changedFiles.length > 0 ? `Changed: ${listed(changedFiles, 20)}` : 'No file changed.',
  ];
  if (result.checks.length > 0) {
    lines.push(sandbox.active ? style.dim(sandbox.reason) : sandbox.reason);
  }
  if (counts.modelRequests > 0) lines.push(style.dim(usageText(state, result)));
  return lines;
}

function usageText({ totals }: RunState, { counts, cost }: RunResult): string {
  const parts = [
    counted(counts.turns, 'turn'),
    counted(counts.toolCalls, 'tool call'),
    counted(counts.modelRequests, 'request'),
    counted(totals.inputTokens + totals.outputTokens, 'token'),
  ];
  if (totals.cachedTokens > 0) parts.push(`${totals.cachedTokens} of them cached`);
  if (cost !== undefined) parts.push(`cost ${cost.toFixed(4)}`);
  return parts.join(', ');
}

function nextStepsText({ nextSteps }: RunResult): string[] {
  const commands = commandsFor(nextSteps).flatMap((command) => indented(command));
  return [...adviceFor(nextSteps), ...commands];
}
