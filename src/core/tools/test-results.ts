// One run of the tests, as the model is told it.
import { describeFailures, failureKey, failuresOf, hasPassed } from '../checks';
import { isGreen } from '../checks/reports';
import type { TestReport, TestResult } from '../domain/tests';
import { headAndTail } from '../util/wording';
import type { ToolResult } from './tool';

const PRINTED_CHARACTERS = 4000;
/** A shorter line may stand in a failure's message by chance. */
const TELLING_LENGTH = { equal: 3, contained: 12 };
/** What runners put before the lines of a message. */
const MARGIN = /^(E |#)?\s*/;
const RUNNERS_OWN_LINES = [
  /^(ok \d+|not ok \d+|1\.\.\d+$|TAP version|# Subtest: )/,
  /^[#ℹ] (tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +[\d.]+$/,
  /^([✔✓√↓○] |test .* \.\.\. ok$|at .*:\d+:\d+\)?( \{)?$)/,
  /^(platform \w+ -- Python|rootdir: |configfile: |testpaths: |plugins: |cachedir: )/,
];
/** TAP's details of one test. They say nothing that its result does not. */
const TAP_DETAILS = /^( *(?:not )?ok \d+.*\n)( +)---\n[^]*?^\2\.\.\.$/gm;

export interface Circumstances {
  isFiltered: boolean;
  baseline: TestReport | undefined;
}

export function describeRun(
  report: TestReport,
  { isFiltered, baseline }: Circumstances,
): ToolResult {
  const headline = headlineOf(report);
  const failures = failuresOf(report);
  const ranNothing = report.runners.length > 0 && !report.tests.some(hasPassed);
  if (isFiltered && ranNothing && isGreen(report)) {
    const output = `${headline} No test ran with this filter. Give test files that exist, or a part of one test's name.`;
    return { output, status: 'failed' };
  }

  const parts = [headline];
  // Where the results do not tell all, `describeFailures` shows the output itself.
  const isExplained =
    failures.length > 0 ? !report.gap : isGreen(report) && report.tests.length > 0;
  if (failures.length > 0 || !isExplained) parts.push(describeAgainstBase(report, baseline));
  const printed = isFiltered && isExplained ? printedBeside(failures, report.output) : '';
  if (printed) parts.push(`It printed:\n${printed}`);
  const output = parts.join('\n\n');
  return isGreen(report) ? { output } : { output, status: 'failed' };
}

/** New failures come first, so that old ones never crowd them out. */
function describeAgainstBase(report: TestReport, baseline: TestReport | undefined): string {
  const atBase = new Set(baseline ? failuresOf(baseline).map(failureKey) : []);
  const isOld = (test: TestResult): boolean => atBase.has(failureKey(test));
  const failures = failuresOf(report).sort((a, b) => Number(isOld(a)) - Number(isOld(b)));
  return describeFailures(report, failures, isOld);
}

/** The output, less the runner's bookkeeping and what the failures' messages have said. */
function printedBeside(failures: TestResult[], output: string): string {
  const bare = (line: string): string => line.trim().replace(MARGIN, '');
  const said = new Set(
    failures.flatMap(({ failure }) => failure?.message.split('\n') ?? []).map(bare),
  );
  const headlines = failures
    .map(({ failure }) => bare(failure?.message.split('\n', 1)[0] ?? ''))
    .filter(({ length }) => length >= TELLING_LENGTH.contained);
  const isKnown = (line: string): boolean =>
    RUNNERS_OWN_LINES.some((pattern) => pattern.test(line.trim())) ||
    (bare(line).length >= TELLING_LENGTH.equal && said.has(bare(line))) ||
    headlines.some((headline) => line.includes(headline));

  const lines = output.replace(TAP_DETAILS, '$1').split('\n');
  const news = lines.filter((line) => line.trim() !== '' && !isKnown(line));
  return headAndTail(news.join('\n'), PRINTED_CHARACTERS);
}

export function headlineOf(report: TestReport): string {
  const { ending, exitCode, runners, gap } = report;
  if (ending === 'setup-fault') {
    return `Set-up fault, not a fault of the code: ${gap ?? 'the test command could not run.'}`;
  }
  const sentences = runners.length > 0 ? [countsOf(report)] : [];
  sentences.push(ending === 'timeout' ? 'Timed out.' : `Exit status ${exitCode ?? 'none'}.`);
  if (gap) sentences.push(gap);
  return sentences.join(' ');
}

function countsOf({ tests, errors }: TestReport): string {
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const failed = count('failed') + errors.length;
  const skipped = count('skipped') + count('todo');
  return `${count('passed')} passed, ${failed} failed, ${skipped} skipped.`;
}
