import * as z from 'zod';
import { testKey, testResultSchema, type TestRef } from '../../domain/tests';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { parseJson } from '../../util/json';
import type { RunnerResult } from '../runner';
import { failureOf, missingModule, raisedSchema } from './exceptions';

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
  const pathOf = (file: string): string => [relativePath(roots.root, file)].find(isInside) ?? '';
  const refOf = ({ file, name }: TestRef): TestRef => ({
    file: pathOf(file),
    name: withoutRoots(name, roots),
  });

  for (const line of text.split('\n').filter(Boolean)) {
    const record = recordSchema.safeParse(parseJson(line)).data;
    if (!record) return { ...report, gap: `The report of ${runner} is malformed or cut off.` };
    if (record.event === 'begin') unfinished.set(testKey(record), refOf(record));
    else if (record.event === 'end') report.gap = earlyStop(runner, report.tests.length, record);
    else {
      const file = pathOf(record.file);
      report.missingModules.push(
        ...[record.raised].flat().flatMap((raised) => missingModule(raised) ?? []),
      );
      if (record.event === 'error')
        report.errors.push({
          file,
          failure: failureOf([record.raised], file, roots, record.loading),
        });
      else {
        unfinished.delete(testKey(record));
        const failure =
          record.status === 'failed' ? failureOf(record.raised, file, roots) : undefined;
        report.tests.push({
          ...refOf(record),
          status: record.status,
          ...(record.line && { line: record.line }),
          ...(failure && { failure }),
        });
      }
    }
  }
  if (exited && report.gap) {
    const failure = makeFailure(
      { kind: 'failure', message: 'The run ended during this test.' },
      roots,
    );
    report.tests.push(
      ...[...unfinished.values()].map((ref) => ({ ...ref, status: 'failed' as const, failure })),
    );
  }
  return report;
}

function earlyStop(
  runner: string,
  reported: number,
  { planned, interrupted }: { planned: number; interrupted: boolean },
): string | undefined {
  if (reported < planned) return `${runner} stopped after ${reported} of its ${planned} tests.`;
  return interrupted ? `${runner} was interrupted before it had run all tests.` : undefined;
}
