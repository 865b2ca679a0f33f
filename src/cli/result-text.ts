import { type Check, type CheckStatus, type Finding, isMet } from '../core/domain/checks';
import type { Explanation } from '../core/domain/explanation';
import type { RunResult } from '../core/domain/session';
import type { RunState } from '../core/domain/state';
import { counted, listed } from '../core/util/wording';
import { describeHint, describeLabel } from '../core/session';
import { indented, type Style } from './terminal';

const MARKS: Record<CheckStatus, [string, keyof Style]> = {
  pass: ['✓', 'green'],
  waived: ['~', 'yellow'],
  fail: ['✗', 'red'],
  stale: ['!', 'yellow'],
  pending: ['·', 'dim'],
  unavailable: ['?', 'yellow'],
};

/** The last line under --json. Its fields are a promise to scripts: add to them, and never change one. */
export function resultLine(state: RunState, result: RunResult, explanation?: Explanation): object {
  const { runId, verdict, stopReason, headline, checks, changedFiles, counts, cost } = result;
  return {
    type: 'result',
    runId,
    verdict,
    stopReason,
    headline,
    summary: summaryOf(state, result),
    checks: checks.map(({ id, status, detail, findings }) => ({ id, status, detail, findings })),
    changedFiles,
    counts,
    cost,
    usage: { inputTokens: state.totals.inputTokens, outputTokens: state.totals.outputTokens },
    hunks: explanation?.hunks.map(({ file, line, label, tests }) => ({ file, line, label, tests })),
    hints: explanation?.hints,
  };
}

function summaryOf(state: RunState, result: RunResult): string {
  const { why, confirmed, notDone, modelSummary } = result.report;
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `- ${item}`)] : [];
  return [
    `${capitalised(result.headline)}. ${why}`,
    ...list('Confirmed', confirmed),
    ...list('Not done', notDone),
    ...list('Next', [...result.report.next, ...commandsFor(state, result)]),
    ...(modelSummary ? ["In the model's own words:", indented(modelSummary, '> ')] : []),
  ].join('\n');
}

export function resultText(
  state: RunState,
  result: RunResult,
  style: Style,
  explanation?: Explanation,
): string[] {
  const { verdict, headline, report, checks, changedFiles, counts, cost } = result;
  const width = Math.min(24, Math.max(...checks.map(({ id }) => id.length)));
  const row = ({ id, status, detail }: Check): string =>
    `  ${style[MARKS[status][1]](`${MARKS[status][0]} ${status.padEnd(11)}`)} ${id.padEnd(width)}  ${detail}`;
  const { inputTokens, outputTokens } = state.totals;
  const used = [
    counted(counts.turns, 'turn'),
    counted(counts.toolCalls, 'tool call'),
    counted(counts.modelRequests, 'request'),
    counted(inputTokens + outputTokens, 'token'),
  ];
  const next = [...report.next, ...commandsFor(state, result).map((command) => `  ${command}`)];
  return [
    '',
    ...checks.map(row),
    ...(explanation ? explanationText(explanation) : []),
    ...(report.modelSummary ? ['', 'The model says:', indented(report.modelSummary, '  │ ')] : []),
    '',
    `${style.bold(style[verdict === 'verified' ? 'green' : 'yellow'](`${capitalised(headline)}.`))} ${report.why}`,
    changedFiles.length > 0 ? `Changed: ${listed(changedFiles, 20)}` : 'No file changed.',
    ...(counts.modelRequests > 0
      ? [style.dim(`${used.join(', ')}${cost === undefined ? '' : `, cost ${cost.toFixed(4)}`}`)]
      : []),
    ...(next.length > 0 ? ['', ...next] : []),
  ];
}

function explanationText({ hunks, hints }: Explanation): string[] {
  return [
    '',
    hunks.length > 0 ? 'What the proving tests vouch for:' : 'There is no source hunk to label.',
    ...hunks.map((hunk) => `  ${hunk.file}:${hunk.line}  ${describeLabel(hunk)}`),
    ...hints.map((hint) => `  ${hint.file}:${hint.line}  ${describeHint(hint)}`),
  ];
}

/** The commands behind the report's ways on. */
function commandsFor(
  { mode: kind }: RunState,
  { verdict, headline, stopReason, checks, changedFiles }: RunResult,
): string[] {
  if (verdict === 'verified') return [];
  if (kind === 'check' && changedFiles.length === 0) return ['proofloop check --base REVISION'];
  const findings = checks
    .filter((check) => !isMet(check) && headline !== 'stale')
    .flatMap((check) => check.findings ?? [])
    .filter(({ waived }) => !waived);
  const flags = new Set(findings.map(flagFor));
  if (checks.some(({ id, status }) => id === 'tests-pass' && status === 'fail') && flags.size === 0)
    flags.add('[--fresh]');
  if (checks.some(({ id, status }) => id === 'no-unknown-actions' && status === 'fail'))
    flags.add('--settle done|failed');
  return [
    ...(kind === 'fix' && stopReason !== 'finished' ? ['proofloop resume [--message TEXT]'] : []),
    ...(flags.size > 0 || changedFiles.length > 0
      ? [['proofloop verify', ...flags].join(' ')]
      : []),
    ...(kind === 'fix' && changedFiles.length > 0 ? ['proofloop undo'] : []),
  ];
}

function flagFor({ id, kind, files: [file] }: Finding): string {
  if (kind === 'preexisting-failure') return '--allow-preexisting';
  if (kind === 'no-proof') return '--no-proof';
  // Any other name would need quoting, which differs from shell to shell.
  return kind === 'test-change' && file !== undefined && /^\w[\w./-]*$/.test(file)
    ? `--accept-test-change ${file}`
    : `--waive ${id}`;
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
