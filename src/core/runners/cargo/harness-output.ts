export interface HarnessTest {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  /** What a failed test printed. */
  output: string;
}

export interface HarnessRun {
  tests: HarnessTest[];
  /** The harness printed its summary, and the summary agrees with the tests that were read. */
  whole: boolean;
}

type Counts = Record<HarnessTest['status'], number>;

const RUN_START = /^running (\d+) tests?$/;
/** `test name ... verdict`, perhaps after what a child process printed. */
const RESULT = /test (\S.{0,999}?) \.\.\. (.*)$/;
const MODE_SUFFIX = / - (should panic|compile fail|compile)$/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
const OUTPUT_HEADER = /^---- (.*) stdout ----$/;
const STACK_OVERFLOW = /^thread '([^'\n]+)'(?: \(\d+\))? has overflowed its stack/m;
const STATUSES = ['passed', 'failed', 'skipped'] as const;

/** The output of one test binary. Doctests may come in several runs of the harness. */
export function readHarnessOutput(lines: string[]): HarnessRun[] {
  const runs: HarnessRun[] = [];
  for (let at = 0; at < lines.length; at += 1) {
    const planned = RUN_START.exec(lines[at] ?? '')?.[1];
    if (planned === undefined) continue;
    const end = summaryIndex(lines, at, Number(planned));
    runs.push(readRun(lines.slice(at + 1, end), countsIn(lines[end])));
    // A test may print a whole run of its own, which is inside this one.
    at = end;
  }
  return runs;
}

function countsIn(line: string | undefined): Counts | undefined {
  const summary = SUMMARY.exec(line ?? '');
  if (!summary) return undefined;
  return { passed: Number(summary[1]), failed: Number(summary[2]), skipped: Number(summary[3]) };
}

/** The index of the summary that counts all the planned tests, or the end of the output. */
function summaryIndex(lines: string[], start: number, planned: number): number {
  for (let at = start; at < lines.length; at += 1) {
    const counts = countsIn(lines[at]);
    if (counts && counts.passed + counts.failed + counts.skipped === planned) return at;
  }
  return lines.length;
}

function readRun(lines: string[], counts: Counts | undefined): HarnessRun {
  const firstList = lines.findIndex((line) => line === 'failures:' || line === 'successes:');
  const progress = firstList === -1 ? lines : lines.slice(0, firstList);
  const verdicts = verdictsIn(progress);
  if (!counts) return { tests: testsOfCrash(verdicts, lines.join('\n')), whole: false };

  // A child process can write into a result's line, so the closing list says which tests failed.
  const failed = closingList(lines);
  const outputs = outputsIn(lines.slice(progress.length));
  const tests = [...verdicts].map(([name, verdict]): HarnessTest => {
    const output = outputs.get(name) ?? '';
    if (failed.has(name)) return { name, status: 'failed', output };
    return { name, status: verdict.startsWith('ignored') ? 'skipped' : 'passed', output };
  });
  const whole = STATUSES.every(
    (status) => tests.filter((test) => test.status === status).length === counts[status],
  );
  return { tests, whole };
}

function verdictsIn(lines: string[]): Map<string, string> {
  const verdicts = new Map<string, string>();
  for (const line of lines.filter((text) => text.includes(' ... '))) {
    const [, name, verdict = ''] = RESULT.exec(line.slice(-2000)) ?? [];
    if (name) verdicts.set(name.trim().replace(MODE_SUFFIX, ''), verdict);
  }
  return verdicts;
}

function closingList(lines: string[]): Set<string> {
  const heading = lines.lastIndexOf('failures:');
  if (heading === -1) return new Set();
  return new Set(lines.slice(heading + 1).map((line) => line.trim()));
}

function outputsIn(lines: string[]): Map<string, string> {
  const outputs = new Map<string, string>();
  let name: string | undefined;
  for (const line of lines) {
    const header = OUTPUT_HEADER.exec(line);
    if (header || line === 'failures:') name = header?.[1];
    else if (name !== undefined) outputs.set(name, `${outputs.get(name) ?? ''}${line}\n`);
  }
  return outputs;
}

/** After an abort or an exit there is no list: only printed verdicts, and the blamed thread. */
function testsOfCrash(verdicts: Map<string, string>, printed: string): HarnessTest[] {
  const overflowed = STACK_OVERFLOW.exec(printed)?.[1];
  if (overflowed && overflowed !== 'main') verdicts.set(overflowed, '');
  return [...verdicts].map(([name, verdict]) => {
    const output =
      name === overflowed
        ? 'The test overflowed its stack.'
        : 'The test binary ended before it reported why.';
    return { name, status: statusOf(verdict), output };
  });
}

function statusOf(verdict: string): HarnessTest['status'] {
  if (verdict === 'ok') return 'passed';
  return verdict.startsWith('ignored') ? 'skipped' : 'failed';
}
