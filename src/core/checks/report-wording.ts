import type { TestFailure, TestRef, TestReport, TestResult } from '../domain/tests';
import { headAndTail, listedNames, quoted, shortened } from '../util/wording';
import { failuresOf } from './reports';
import { withoutRoutineLines } from './runner-lines';

const FAILURES_SHOWN = 8;
const OUTPUT_LENGTH = 3000;
/** Up to this many failures, each gets the long form of its message. */
const FEW_FAILURES = 3;
const MESSAGE_LENGTH = { long: 1500, short: 500, firstLine: 200 };
const QUOTED_ERROR = { lines: 2, linesSearched: 200 };
const ERROR_LINE = /error\b|\bfail(ed|ure)\b|\bfatal\b/i;
/** What package managers, make and runners print around the words of a stage. */
const NOT_FROM_STAGE =
  /^(npm (error|ERR!|warn)|error Command failed|info Visit|\[?ELIFECYCLE|make(\[\d+\])?:|[>$#ℹ✔✓] |ok |at |Node\.js v)/;

export function namesOf(tests: readonly TestRef[], limit?: number): string {
  const names = tests.map(({ name }) => name);
  return listedNames(names, limit);
}

export function firstLine(failure: TestFailure | undefined): string {
  const line = failure?.message.trim().split('\n')[0];
  return shortened(line ?? 'no message', MESSAGE_LENGTH.firstLine);
}

/** The last error that a failed command printed, or else its last words. */
export function quotedError({ exitCode, output }: TestReport): string | undefined {
  if (exitCode === 0) return undefined;
  const lines = output
    .split('\n')
    .slice(-QUOTED_ERROR.linesSearched)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !NOT_FROM_STAGE.test(line));
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(-QUOTED_ERROR.lines);
  return shown.length > 0 ? quoted(shown.join(' ')) : undefined;
}

/** As a sentence, for a command that failed with no failing test to say why. */
export function describeStageError(report: TestReport): string | undefined {
  const error = failuresOf(report).length === 0 ? quotedError(report) : undefined;
  return error && `It printed ${error}.`;
}

/**
 * For an agent: each failure with its place and message, and the output if they do not tell all.
 * Tests that fail with the same message share it.
 */
export function describeFailures(
  report: TestReport,
  failures: readonly TestResult[] = failuresOf(report),
  failsAtBase: (test: TestResult) => boolean = () => false,
): string {
  const groups = new Map<string, TestResult[]>();
  for (const test of failures) {
    const key = JSON.stringify([test.failure?.message, failsAtBase(test)]);
    const group = groups.get(key) ?? [];
    group.push(test);
    groups.set(key, group);
  }
  const length = groups.size > FEW_FAILURES ? MESSAGE_LENGTH.short : MESSAGE_LENGTH.long;
  const parts = [...groups.values()].slice(0, FAILURES_SHOWN).map((tests) => {
    const headings = tests
      .slice(0, FAILURES_SHOWN)
      .map((test) => headingOf(test, failsAtBase(test)));
    if (tests.length > FAILURES_SHOWN) {
      headings.push(`and ${tests.length - FAILURES_SHOWN} more, all with:`);
    }
    return [...headings, headAndTail(tests[0]?.failure?.message ?? '', length)].join('\n');
  });

  const hidden = [...groups.values()].slice(FAILURES_SHOWN).flat();
  const old = hidden.filter(failsAtBase).length;
  const ofThem = old > 0 ? `, ${old} of them at the base too` : '';
  if (hidden.length > 0) parts.push(`${hidden.length} more failed${ofThem}.`);
  if (failures.length === 0 || report.gap !== undefined) parts.push(describeOutput(report));
  return parts.join('\n\n');
}

function headingOf({ name, file, failure }: TestResult, failsAtBase: boolean): string {
  const place = failure?.location ? `${failure.location.file}:${failure.location.line}` : file;
  const heading = place ? `FAILED ${quoted(name)} (${place})` : `FAILED ${quoted(name)}`;
  return failsAtBase ? `${heading} [fails at the base too, before any change]` : heading;
}

function describeOutput({ output }: TestReport): string {
  const telling = withoutRoutineLines(output.split('\n')).join('\n');
  return `Output:\n${headAndTail(telling.trim(), OUTPUT_LENGTH) || '(none)'}`;
}

/** Why a run in a scratch copy says nothing about the code, as a clause. Undefined if it does. */
export function whyUnusable({ ending, gap }: TestReport): string | undefined {
  if (ending === 'exited') return undefined;
  if (ending === 'timeout') return 'it timed out';
  const cause = gap?.replace(/\.$/, '') ?? 'it did not run';
  return `set-up fault: ${cause}`;
}
