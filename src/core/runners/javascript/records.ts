import * as z from 'zod';

const thrownSchema = z.object({
  /** With the error's name in front. */
  message: z.string(),
  stack: z.string().optional(),
  /** The values that an assertion compared, as text. */
  actual: z.string().optional(),
  expected: z.string().optional(),
});
export type Thrown = z.infer<typeof thrownSchema>;

const testRecordSchema = z.object({
  type: z.literal('test'),
  file: z.string(),
  name: z.string(),
  line: z.number().optional(),
  status: z.enum(['passed', 'failed', 'skipped', 'todo']),
  thrown: z.array(thrownSchema).optional(),
  /** It was reported as failed without having begun. */
  unrun: z.boolean().optional(),
});
export type TestRecord = z.infer<typeof testRecordSchema>;

const errorRecordSchema = z.object({
  type: z.literal('error'),
  file: z.string(),
  thrown: thrownSchema,
  loading: z.boolean(),
});
export type ErrorRecord = z.infer<typeof errorRecordSchema>;

/** One line of the report that a hook writes from a runner's process. */
export const reportRecordSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('begin'),
    worker: z.boolean(),
    isolated: z.boolean(),
    cwd: z.string(),
    file: z.string(),
  }),
  testRecordSchema,
  errorRecordSchema,
  /** An exception that nothing caught. It is the cause if the report has no end. */
  z.object({ type: z.literal('uncaught'), thrown: thrownSchema }),
  /** A worker was started for this file, and owes a report. */
  z.object({ type: z.literal('awaited'), file: z.string() }),
  /** Test files shared this process after all. */
  z.object({ type: z.literal('shared') }),
  /** A piece of the results in the runner's own format. */
  z.object({ type: z.literal('native'), text: z.string() }),
  z.object({ type: z.literal('end'), gap: z.string().optional() }),
]);
export type ReportRecord = z.infer<typeof reportRecordSchema>;

/** What one process found. */
export interface Findings {
  tests: TestRecord[];
  errors: ErrorRecord[];
  gap?: string;
}
