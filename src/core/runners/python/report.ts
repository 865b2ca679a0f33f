import * as z from 'zod';
import { testKey, testResultSchema, type TestRef, type TestResult } from '../../domain/tests';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { parseJsonAs } from '../../util/json';
import type { RunnerResult } from '../runner';
import { failureOf } from './failures';
import { missingModules, raisedSchema } from './exceptions';

const test = { file: z.string(), name: z.string() };
const recordSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('begin'), ...test }),
  z.object({
    event: z.literal('test'),
    ...test,
    status: testResultSchema.shape.status,
    raised: z.array(raisedSchema),
    line: z.number().nullish(),
  }),
  z.object({
    event: z.literal('error'),
    file: z.string(),
    loading: z.boolean(),
    raised: raisedSchema,
  }),
  z.object({ event: z.literal('end'), planned: z.number(), interrupted: z.boolean() }),
]);

type TestRecord = Extract<z.infer<typeof recordSchema>, { event: 'test' }>;

export interface PythonReport extends Pick<RunnerResult, 'tests' | 'errors' | 'gap'> {
  missingModules: string[];
}

/** What one process of a runner wrote. `exited` is false when it was we who ended it. */
export function parsePythonReport(
  text: string,
  { runner, roots, exited }: { runner: string; roots: Roots; exited: boolean },
): PythonReport {
  const report: PythonReport = {
    tests: [],
    errors: [],
    missingModules: [],
    gap: `${runner} ended before it had finished its run.`,
  };
  const unfinished = new Map<string, TestRef>();
  for (const line of text.split('\n').filter(Boolean)) {
    const record = parseJsonAs(recordSchema, line);
    if (!record) return { ...report, gap: `The report of ${runner} is malformed or cut off.` };
    switch (record.event) {
      case 'begin':
        unfinished.set(testKey(record), refOf(record, roots));
        break;
      case 'test':
        unfinished.delete(testKey(record));
        report.tests.push(resultOf(record, roots));
        report.missingModules.push(...missingModules(record.raised));
        break;
      case 'error': {
        const file = ownPath(record.file, roots);
        const failure = failureOf([record.raised], file, roots);
        if (record.loading) failure.kind = 'load';
        report.errors.push({ file, failure });
        report.missingModules.push(...missingModules([record.raised]));
        break;
      }
      case 'end':
        report.gap = earlyStop(runner, report.tests.length, record);
    }
  }
  if (exited && report.gap) {
    const message = 'The run ended during this test.';
    const failure = makeFailure({ kind: 'failure', message }, roots);
    for (const ref of unfinished.values()) report.tests.push({ ...ref, status: 'failed', failure });
  }
  return report;
}

function resultOf(record: TestRecord, roots: Roots): TestResult {
  const result: TestResult = { ...refOf(record, roots), status: record.status };
  if (record.line) result.line = record.line;
  if (record.status === 'failed') result.failure = failureOf(record.raised, result.file, roots);
  return result;
}

function refOf({ file, name }: TestRef, roots: Roots): TestRef {
  return { file: ownPath(file, roots), name: withoutRoots(name, roots) };
}

/** Empty for a file outside the project. */
function ownPath(file: string, { root }: Roots): string {
  const path = relativePath(root, file);
  return isInside(path) ? path : '';
}

function earlyStop(
  runner: string,
  reported: number,
  { planned, interrupted }: { planned: number; interrupted: boolean },
): string | undefined {
  if (reported < planned) return `${runner} stopped after ${reported} of its ${planned} tests.`;
  return interrupted ? `${runner} was interrupted before it had run all tests.` : undefined;
}
