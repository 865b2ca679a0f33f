import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestReport } from '../../domain/tests';
import { namesIn } from '../../project';
import { parseJsonAs } from '../../util/json';
import { type Roots, withoutRoots } from '../failures';
import type { Runner, RunnerRequest, RunnerResult } from '../runner';
import { FailureReader } from './failure-reader';
import { nodePlatform } from './platform';
import { type Findings, type ReportRecord, reportRecordSchema } from './records';
import type { FailureWording } from './wording';

const REPORT_BYTES = 256 * 1024 * 1024;

interface HookedRunner extends Omit<Runner, 'launch' | 'platform'> {
  wording?: Partial<FailureWording>;
  /** Reads the results that its hook passed on in the runner's own format. */
  readNative?: (text: string, file: string, roots: Roots) => Findings | Promise<Findings>;
}

/** What the hook in one process wrote. */
interface ProcessReport {
  begin: Extract<ReportRecord, { type: 'begin' }>;
  records: ReportRecord[];
}

/** A runner that reports through the hooks that the preload puts into every Node process. */
export function hookedRunner(runner: HookedRunner): Runner {
  return {
    ...runner,
    platform: nodePlatform,
    launch(request) {
      if (request.junit) return Promise.resolve(undefined);
      return Promise.resolve({ read: () => readReports(runner, request) });
    },
  };
}

async function readReports(runner: HookedRunner, request: RunnerRequest): Promise<RunnerResult> {
  const result: RunnerResult = { tests: [], errors: [], starts: 0, isolatesFiles: true };
  const failures = new FailureReader(request, runner.wording);
  const awaited: string[] = [];
  const reported = new Set<string>();
  for (const name of await namesIn(request.reportDir)) {
    if (!name.endsWith('.jsonl')) continue;
    const report = await readReport(join(request.reportDir, name));
    if (!report) {
      result.starts += 1;
      result.gap ??= `A report of ${runner.name} is cut off or malformed.`;
      continue;
    }
    const { begin, records } = report;
    await addFindings(result, await findingsOf(runner, report, request), failures, begin.cwd);
    if (!begin.worker) result.starts += 1;
    if (!records.some(({ type }) => type === 'end')) {
      result.crashedIn = [...(result.crashedIn ?? []), begin.file];
    }
    const isShared = !begin.isolated || records.some(({ type }) => type === 'shared');
    if (isShared) result.isolatesFiles = false;
    reported.add(begin.file);
    for (const record of records) {
      if (record.type === 'awaited') awaited.push(record.file);
    }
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
  for (const record of tests) {
    const { file, status, line } = record;
    const name = withoutRoots(record.name, failures.roots);
    const test: TestReport['tests'][number] = { file, name, status };
    if (line !== undefined) test.line = line;
    if (status === 'failed') test.failure = await failures.ofTest(record, cwd);
    result.tests.push(test);
  }
  for (const error of errors) {
    result.errors.push({ file: error.file, failure: await failures.ofError(error, cwd) });
  }
  result.gap ??= gap;
}

async function readReport(path: string): Promise<ProcessReport | undefined> {
  const { size } = await stat(path);
  if (size > REPORT_BYTES) return undefined;
  const text = await readFile(path, 'utf8');
  const records: ReportRecord[] = [];
  for (const line of text.split('\n')) {
    if (line === '') continue;
    const record = parseJsonAs(reportRecordSchema, line);
    if (!record) return undefined;
    records.push(record);
  }
  const [begin] = records;
  return begin?.type === 'begin' ? { begin, records } : undefined;
}

async function findingsOf(
  runner: HookedRunner,
  { begin, records }: ProcessReport,
  roots: Roots,
): Promise<Findings> {
  const pieces = records.filter((record) => record.type === 'native');
  const text = pieces.map((piece) => piece.text).join('');
  const native = text === '' ? undefined : await runner.readNative?.(text, begin.file, roots);
  const tests = records.filter((record) => record.type === 'test').concat(native?.tests ?? []);
  const errors = records.filter((record) => record.type === 'error').concat(native?.errors ?? []);

  const end = records.find((record) => record.type === 'end');
  if (end) return { tests, errors, gap: end.gap ?? native?.gap };

  const crash = records.findLast((record) => record.type === 'uncaught');
  if (crash) errors.push({ type: 'error', file: begin.file, thrown: crash.thrown, loading: true });
  const subject = begin.file ? `The process for ${begin.file}` : `A ${runner.name} process`;
  return { tests, errors, gap: `${subject} exited or crashed before the end of its tests.` };
}
