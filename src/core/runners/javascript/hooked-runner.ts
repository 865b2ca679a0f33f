import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Roots, withoutRoots } from '../failures';
import { namesIn } from '../../project/folders';
import { parseJson } from '../../util/json';
import type { RunnerRequest, Runner, RunnerResult } from '../runner';
import { FailureReader } from './failure-reader';
import { nodePlatform } from './platform';
import { type Findings, type ReportRecord, reportRecordSchema } from './records';

const REPORT_BYTES = 256 * 1024 * 1024;

type Begin = Extract<ReportRecord, { type: 'begin' }>;
type ReadNative = (text: string, file: string, roots: Roots) => Findings | Promise<Findings>;

/** A runner that reports through the hooks that `preload` puts into every Node process. */
export function hookedRunner({
  readNative,
  ...runner
}: Omit<Runner, 'launch'> & { readNative?: ReadNative }): Runner {
  return {
    ...runner,
    platform: nodePlatform,
    launch: (run) =>
      Promise.resolve(
        run.junit ? undefined : { read: () => readReports(runner.name, run, readNative) },
      ),
  };
}

async function readReports(
  runner: string,
  run: RunnerRequest,
  readNative: ReadNative | undefined,
): Promise<RunnerResult> {
  const result: RunnerResult = { tests: [], errors: [], starts: 0, isolatesFiles: true };
  const failures = new FailureReader(run);
  const awaited: string[] = [];
  const reported = new Set<string>();
  for (const name of (await namesIn(run.reportDir)).filter((file) => file.endsWith('.jsonl'))) {
    const records = await readRecords(join(run.reportDir, name));
    const begin = records?.[0];
    if (!records || begin?.type !== 'begin') {
      result.starts++;
      result.gap ??= `A report of ${runner} is cut off or malformed.`;
      continue;
    }
    const findings = await findingsOf(runner, begin, records, (text) =>
      readNative?.(text, begin.file, run),
    );
    await addFindings(result, findings, failures, begin.cwd);
    result.starts += begin.worker ? 0 : 1;
    result.isolatesFiles &&= begin.isolated && !records.some(({ type }) => type === 'shared');
    reported.add(begin.file);
    for (const record of records) if (record.type === 'awaited') awaited.push(record.file);
  }
  const silent = awaited.find((file) => !reported.has(file));
  if (silent) result.gap ??= `The process for ${silent} left no report.`;
  return result;
}

export async function addFindings(
  result: RunnerResult,
  { tests, errors, gap }: Findings,
  failures: FailureReader,
  cwd: string,
): Promise<void> {
  for (const test of tests) {
    const { file, name, status, line } = test;
    const failure = status === 'failed' ? await failures.ofTest(test, cwd) : undefined;
    result.tests.push({
      file,
      name: withoutRoots(name, failures.roots),
      status,
      ...(line !== undefined && { line }),
      ...(failure && { failure }),
    });
  }
  for (const error of errors)
    result.errors.push({ file: error.file, failure: await failures.ofError(error, cwd) });
  result.gap ??= gap;
}

async function readRecords(path: string): Promise<ReportRecord[] | undefined> {
  if ((await stat(path)).size > REPORT_BYTES) return undefined;
  const records: ReportRecord[] = [];
  for (const line of (await readFile(path, 'utf8')).split('\n')) {
    if (line === '') continue;
    const { data } = reportRecordSchema.safeParse(parseJson(line));
    if (!data) return undefined;
    records.push(data);
  }
  return records;
}

async function findingsOf(
  runner: string,
  begin: Begin,
  records: ReportRecord[],
  readNative: (text: string) => ReturnType<ReadNative> | undefined,
): Promise<Findings> {
  const text = records.map((record) => (record.type === 'native' ? record.text : '')).join('');
  const native = text === '' ? undefined : await readNative(text);
  const end = records.find((record) => record.type === 'end');
  const crash = end ? undefined : records.findLast((record) => record.type === 'uncaught');
  const cause = crash
    ? [{ type: 'error', file: begin.file, thrown: crash.thrown, loading: true } as const]
    : [];
  const unended = `${begin.file ? `The process for ${begin.file}` : `A ${runner} process`} exited or crashed before the end of its tests.`;
  return {
    tests: [...records.filter((record) => record.type === 'test'), ...(native?.tests ?? [])],
    errors: [
      ...records.filter((record) => record.type === 'error'),
      ...(native?.errors ?? []),
      ...cause,
    ],
    gap: end ? (end.gap ?? native?.gap) : unended,
  };
}
