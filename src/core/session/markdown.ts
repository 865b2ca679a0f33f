import type { Check, CheckStatus } from '../domain/checks';
import type { Explanation } from '../domain/explanation';
import type { RunResult } from '../domain/session';
import type { RunState } from '../domain/state';
import { counted, quoted, shortened } from '../util/wording';
import { describeHint, describeLabel } from './labels';

const MARKS: Record<CheckStatus, string> = {
  pass: '✅',
  waived: '☑️',
  fail: '❌',
  stale: '🔄',
  pending: '⏳',
  unavailable: '⚠️',
};
const LISTED_FILES = 100;

/** Keeps names in backticks as code, and makes all else plain text on one line: no markup, link or mention. */
function text(words: string): string {
  return words
    .replace(/\s+/g, ' ')
    .split(/(?<!`)(`[^`]+`)(?!`)/)
    .map((part, index) => (index % 2 === 1 ? part : plain(part)))
    .join('');
}

function plain(words: string): string {
  return words
    .replace(/[\\`*_[\]|~#!$]/g, '\\$&')
    .replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? sign)
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, '$&\u2060');
}

/** The evidence, for a pull request. */
export function markdownOf(
  state: RunState,
  result: RunResult,
  explanation: Explanation | undefined,
): string {
  const { headline, checks, changedFiles, stopReason, report } = result;
  const files = changedFiles.slice(0, LISTED_FILES).map((path) => `- ${quoted(path)}`);
  return `${[
    `## proofloop: ${headline}`,
    `**${state.mode === 'fix' ? 'Task' : 'Judged'}:** ${text(shortened(state.goal, 1000))}`,
    ...(stopReason === 'finished' ? [] : [text(report.why)]),
    checks.map(row).join('\n'),
    ...(explanation ? explained(explanation) : []),
    ...(files.length > 0
      ? [
          `<details><summary>${counted(changedFiles.length, 'changed file')}</summary>\n\n${files.join('\n')}\n\n</details>`,
        ]
      : []),
    `Evidence for file version ${quoted(state.snapshot.slice(0, 12))}. Verified does not mean correct: read the diff.`,
  ].join('\n\n')}\n`;
}

function row({ id, status, detail }: Check): string {
  return `- ${MARKS[status]} **${status}** ${quoted(id)}: ${text(detail)}`;
}

function explained({ hunks, hints }: Explanation): string[] {
  if (hunks.length === 0) return [];
  const lines = [
    ...hunks.map(
      (hunk) => `- ${quoted(`${hunk.file}:${hunk.line}`)}: ${text(describeLabel(hunk))}`,
    ),
    ...hints.map((hint) => `- ${quoted(`${hint.file}:${hint.line}`)}: ${text(describeHint(hint))}`),
  ];
  return ['### What the proving tests vouch for', lines.join('\n')];
}
