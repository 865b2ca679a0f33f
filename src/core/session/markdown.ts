import { describeStrength, suiteOf, weakSpots } from '../checks';
import type { Check, CheckStatus } from '../domain/checks';
import type { RunMode } from '../domain/events';
import type { Explanation } from '../domain/explanation';
import type { RunResult } from '../domain/session';
import type { RunState } from '../domain/state';
import type { Strength } from '../domain/strength';
import { isPlanning } from '../state';
import { counted, printableName, quoted, shortened } from '../util/wording';
import { isQuestion } from './answer';
import { describeHint, describeLabel } from './labels';

const MARKS: Record<CheckStatus, string> = {
  pass: '✅',
  waived: '☑️',
  fail: '❌',
  stale: '🔄',
  pending: '⏳',
  unavailable: '⚠️',
};
const SUBJECTS: Record<RunMode, string> = { fix: 'Task', check: 'Judged', ask: 'Question' };
const LISTED_FILES = 100;
const LISTED_WEAK_SPOTS = 50;
const CODE_SPAN = /(?<!`)(`[^`]+`)(?!`)/;
const MARKUP_SIGN = /[\\`*_[\]|~#!$]/g;
const MENTION_OR_LINK = /@|:(?=\/\/)|www(?=\.)/gi;
/** It cannot be seen, and it keeps a mention or an address from becoming a link. */
const WORD_JOINER = '\u2060';

/** The evidence, for a pull request. */
export function markdownOf(
  state: RunState,
  { headline, checks, changedFiles, stopReason, report, sandbox, strength }: RunResult,
  explanation: Explanation | undefined,
): string {
  const goal = inline(shortened(state.goal, 1000));

  const blocks = [`## proofloop: ${inline(headline)}`, `**${SUBJECTS[state.mode]}:** ${goal}`];
  if (isQuestion(state) || isPlanning(state)) {
    blocks.push(inline(report.why));
    if (report.modelSummary) blocks.push(`> ${inline(report.modelSummary)}`);
    return `${blocks.join('\n\n')}\n`;
  }
  blocks.push(...followUpBlocks(state));
  if (stopReason !== 'finished') blocks.push(inline(report.why));
  blocks.push(checks.map(checkRow).join('\n'));
  blocks.push(`**Sandbox:** ${inline(sandbox.reason)}`);
  if (explanation?.hunks.length) blocks.push(explanationSection(explanation));
  if (strength) blocks.push(...strengthSection(strength));
  if (changedFiles.length > 0) blocks.push(fileList(changedFiles));
  blocks.push(`${describeVersion(state)} Verified does not mean correct: read the diff.`);
  return `${blocks.join('\n\n')}\n`;
}

/** Names the files that the suite ran on, which may no longer be the present ones. */
function describeVersion(state: RunState): string {
  const suites = [...state.evidence.values()].filter(({ request }) => request.purpose === 'suite');
  const tested = (suiteOf(state) ?? suites.at(-1))?.request.snapshot;
  if (tested === undefined) return 'No test has run.';
  const version = `Evidence for file version ${quoted(tested.slice(0, 12))}.`;
  return tested === state.snapshot ? version : `${version} The files have changed since.`;
}

function followUpBlocks({ followUps, base }: RunState): string[] {
  if (followUps.length === 0) return [];
  const version = quoted(base.slice(0, 12));
  return [
    ...followUps.map(({ text }) => `**Follow-up:** ${inline(shortened(text, 1000))}`),
    `The checks are for the last follow-up alone, against file version ${version}.`,
  ];
}

function checkRow({ title, command, status, detail }: Check): string {
  const name = command === undefined ? inline(title) : quoted(command);
  return `- ${MARKS[status]} **${status}** · ${name}: ${inline(detail)}`;
}

function explanationSection({ hunks, hints }: Explanation): string {
  const rows = [
    ...hunks.map((hunk) => locatedRow(hunk, describeLabel(hunk))),
    ...hints.map((hint) => locatedRow(hint, describeHint(hint))),
  ];
  return `### What the proving tests vouch for\n\n${rows.join('\n')}`;
}

function strengthSection(strength: Strength): string[] {
  const rows = weakSpots(strength).map((spot) => locatedRow(spot, spot.text));
  const rest = rows.splice(LISTED_WEAK_SPOTS);
  if (rest.length > 0) rows.push(`- And ${rest.length} more`);
  const blocks = ['### What the tests notice', inline(describeStrength(strength)), rows.join('\n')];
  return blocks.filter((block) => block !== '');
}

function locatedRow({ file, line }: { file: string; line: number }, text: string): string {
  const location = quoted(`${file}:${line}`);
  return `- ${location}: ${inline(text)}`;
}

function fileList(paths: string[]): string {
  const summary = counted(paths.length, 'changed file');
  const rows = paths.slice(0, LISTED_FILES).map((path) => `- ${quoted(path)}`);
  return `<details><summary>${summary}</summary>\n\n${rows.join('\n')}\n\n</details>`;
}

/** Keeps names in backticks as code, and makes all else plain text on one line. */
function inline(text: string): string {
  const parts = printableName(text.replace(/\s+/g, ' ')).split(CODE_SPAN);
  // The split puts the code spans at the odd places.
  return parts.map((part, index) => (index % 2 === 1 ? part : escaped(part))).join('');
}

function escaped(text: string): string {
  return text
    .replace(MARKUP_SIGN, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(MENTION_OR_LINK, `$&${WORD_JOINER}`);
}
