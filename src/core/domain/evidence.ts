import * as z from 'zod';
import { fileChangeSchema } from './files';
import { fileRoleSchema, testReportSchema, testSelectionSchema } from './tests';

/** One run that a check needs. Equal requests give the same evidence, whichever check or run asks. */
const evidenceRequestSchema = z.object({
  /**
   * `suite` and `extra` run in the workspace, the rest in a scratch copy. `baseline`: the base. `old-source`: the base's
   * source under the present tests. `control`: the present files. `originals`: the present source under the base's
   * tests. `hunk`: the present files with some hunks taken back.
   */
  purpose: z.enum([
    'suite',
    'extra',
    'baseline',
    'old-source',
    'old-source-again',
    'control',
    'originals',
    'hunk',
  ]),
  snapshot: z.string(),
  environment: z.string(),
  command: z.string(),
  junit: z.string().optional(),
  carry: z.array(z.string()).optional(),
  only: testSelectionSchema.optional(),
});
export type EvidenceRequest = z.infer<typeof evidenceRequestSchema>;

export const evidenceSchema = z.object({
  request: evidenceRequestSchema,
  report: testReportSchema,
});
export type Evidence = z.infer<typeof evidenceSchema>;

export function evidenceKey({
  purpose,
  snapshot,
  environment,
  command,
  junit,
  carry,
  only,
}: EvidenceRequest): string {
  return JSON.stringify([
    purpose,
    snapshot,
    environment,
    command,
    junit,
    carry,
    only?.files,
    only?.names,
  ]);
}

/** The present files against the base, parted into the source and the test side. */
export const comparisonSchema = z.object({
  snapshot: z.string(),
  /** `testPath`: its name alone puts it among the tests, which are in any scope. */
  changes: z.array(
    fileChangeSchema.extend({
      role: fileRoleSchema,
      inSource: z.boolean(),
      inTests: z.boolean(),
      testPath: z.boolean(),
      /** Lines of a changed test file, from 1, that search the text of the source. */
      sourceSearches: z.array(z.object({ first: z.number(), last: z.number() })).optional(),
    }),
  ),
  oldSource: z.string(),
  originals: z.string(),
  /** Dependencies whose declared version changed. */
  bumped: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;
export type ComparedChange = Comparison['changes'][number];
