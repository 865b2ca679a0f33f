// One run of the tests, as the model is told it.
import { describeFailures, failureKey, failuresOf, hasPassed } from '../checks';
import { isGreen } from '../checks/reports';
import { withoutRoutineLines } from '../checks/runner-lines';
import type { TestReport, TestResult } from '../domain/tests';
import { headAndTail } from '../util/wording';
import type { ToolResult } from './tool';

const PRINTED_CHARACTERS = 4000;
/** A shorter text may stand in a line by chance. */
const TELLING_LENGTH = 12;
/** What runners put before the lines of a message. */
const MARGIN = /^(E |#|→)?\s*/;
const ERROR_TYPE = /^\w*(Error|Exception): /;
const RUNNERS_OWN_LINES = [
  /^(ok \d+|not ok \d+|1\.\.\d+$|TAP version|# Subtest: )/,
  /^[#ℹ] (tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +[\d.]+$/,
  /^[✔✓√↓○] /,
  /^(# +)?at .*(node:|node_modules[\\/]).*:\d+\)?( \{)?$/,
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
    const output = `${headline} No test ran with this filter. Leave it out to run them all.`;
    return { output, status: 'failed' };
  }

  const parts = [headline];
  if (failures.length > 0) {
    const printed = printedBeside(failures, report.output);
    parts.push(describeAgainstBase({ ...report, output: printed }, baseline));
    // With a gap, the failures do not tell all, and the output has come with them.
    if (isFiltered && printed && !report.gap) parts.push(`It printed:\n${printed}`);
  } else if (!isGreen(report) || report.tests.length === 0) {
    parts.push(describeFailures(report));
  } else if (isFiltered) {
    parts.push(`It printed:\n${printedBeside([], report.output) || '(nothing)'}`);
  }
  const output = parts.join('\n\n');
  return isGreen(report) ? { output } : { output, status: 'failed' };
}

/** New failures come first, so that old ones never crowd them out. */
function describeAgainstBase(report: TestReport, baseline: TestReport | undefined): string {
  const atBase = new Set(baseline ? failuresOf(baseline).map(failureKey) : []);
  const isOld = (test: TestResult): boolean => atBase.has(failureKey(test));
  const failures = failuresOf(report).sort((a, b) => Number(isOld(a)) - Number(isOld(b)));
  const described = describeFailures(report, failures, isOld);
  return baseline ? described : `${described}\n\nWhat fails at the base is not known yet.`;
}

/** The output, less the runner's bookkeeping and its own telling of these failures. */
function printedBeside(failures: TestResult[], output: string): string {
  const messages = failures.map(({ failure }) => failure?.message.split('\n').map(bare) ?? []);
  const news: string[] = [];
  // A message is known from its first line on. A test may well print one of its other lines.
  let repeated: string[] | undefined;
  for (const line of output.replace(TAP_DETAILS, '$1').split('\n')) {
    const text = bare(line);
    if (text === '' || repeated?.includes(text)) continue;
    repeated = messages.find(([first = '']) => isOpening(text, first));
    const isRunnersOwn = RUNNERS_OWN_LINES.some((pattern) => pattern.test(line.trim()));
    if (!repeated && !isRunnersOwn) news.push(line);
  }
  return headAndTail(withoutRoutineLines(news).join('\n'), PRINTED_CHARACTERS);
}

function isOpening(text: string, firstLine: string): boolean {
  const words = firstLine.replace(ERROR_TYPE, '');
  return text === firstLine || (words.length >= TELLING_LENGTH && text.includes(words));
}

function bare(line: string): string {
  return line.trim().replace(MARGIN, '');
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
