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

const RESULT = /(?:^|[^\w ])?test (\S.{0,999}?) \.\.\. (.*)$/;
const MODE = / - (should panic|compile fail|compile)$/;

/** The output of one test binary. Doctests may come in several runs of the harness. */
export function readHarnessOutput(lines: string[]): HarnessRun[] {
  const starts = lines.flatMap((line, index) => (/^running \d+ tests?$/.test(line) ? [index] : []));
  const runs: HarnessRun[] = [];
  let done = 0;
  for (const start of starts) {
    // A test may print a whole run of its own, which is inside this one.
    if (start < done) continue;
    const planned = Number(/\d+/.exec(lines[start] ?? '')?.[0]);
    const end = summaryOf(lines, start, planned);
    runs.push(readRun(lines.slice(start + 1, end), lines[end], planned));
    done = end;
  }
  return runs;
}

function countsIn(line: string | undefined): number[] | undefined {
  return /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/
    .exec(line ?? '')
    ?.slice(1)
    .map(Number);
}

function summaryOf(lines: string[], start: number, planned: number): number {
  let end = start;
  while (
    end < lines.length &&
    countsIn(lines[end])?.reduce((sum, count) => sum + count) !== planned
  )
    end += 1;
  return end;
}

function readRun(lines: string[], summary: string | undefined, planned: number): HarnessRun {
  const firstList = lines.findIndex((line) => line === 'failures:' || line === 'successes:');
  const progress = firstList === -1 ? lines : lines.slice(0, firstList);
  const verdicts = new Map<string, string>();
  for (const line of progress.filter((text) => text.includes(' ... '))) {
    const [, name, verdict = ''] = RESULT.exec(line.slice(-2000)) ?? [];
    if (name) verdicts.set(name.trim().replace(MODE, ''), verdict);
  }
  const counts = countsIn(summary);
  if (!counts) return { tests: testsOfCrash(verdicts, lines.join('\n')), whole: false };

  // A child process can write into the middle of a result's line, so the closing list says which tests failed.
  const failed = new Set(
    lines.includes('failures:')
      ? lines.slice(lines.lastIndexOf('failures:') + 1).map((line) => line.trim())
      : [],
  );
  const outputs = outputsIn(lines.slice(progress.length));
  const tests = [...verdicts].map(([name, verdict]): HarnessTest => ({
    name,
    status: failed.has(name) ? 'failed' : verdict.startsWith('ignored') ? 'skipped' : 'passed',
    output: outputs.get(name) ?? '',
  }));
  const found = ['passed', 'failed', 'skipped'].map(
    (status) => tests.filter((test) => test.status === status).length,
  );
  return {
    tests,
    whole: tests.length === planned && found.every((count, index) => count === counts[index]),
  };
}

function outputsIn(lines: string[]): Map<string, string> {
  const outputs = new Map<string, string>();
  let name: string | undefined;
  for (const line of lines) {
    const header = /^---- (.*) stdout ----$/.exec(line);
    if (header || line === 'failures:') name = header?.[1];
    else if (name !== undefined) outputs.set(name, `${outputs.get(name) ?? ''}${line}\n`);
  }
  return outputs;
}

/** After an abort or an exit there is no list: only verdicts that were printed, and the thread that is blamed. */
function testsOfCrash(verdicts: Map<string, string>, output: string): HarnessTest[] {
  const overflowed = /^thread '([^'\n]+)'(?: \(\d+\))? has overflowed its stack/m.exec(output)?.[1];
  if (overflowed && overflowed !== 'main') verdicts.set(overflowed, '');
  return [...verdicts].map(([name, verdict]) => ({
    name,
    status: verdict === 'ok' ? 'passed' : verdict.startsWith('ignored') ? 'skipped' : 'failed',
    output:
      name === overflowed
        ? 'The test overflowed its stack.'
        : 'The test binary ended before it reported why.',
  }));
}
