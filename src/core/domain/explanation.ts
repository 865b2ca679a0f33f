import * as z from 'zod';

export const hunkLabelSchema = z.enum(['needed', 'needed-to-build', 'not-needed', 'not-examined']);
export type HunkLabel = z.infer<typeof hunkLabelSchema>;

const labelledHunkSchema = z.object({
  file: z.string(),
  /**
   * Where the hunk starts in the present file, and how many lines it has there (none for a
   * removal).
   */
  line: z.number(),
  lineCount: z.number(),
  label: hunkLabelSchema,
  /** The proving tests that fail without it. */
  tests: z.array(z.string()),
  /** Why no run decided the label, such as "comments only" or "out of time". */
  note: z.string().optional(),
});
export type LabelledHunk = z.infer<typeof labelledHunkSchema>;

/** A distinctive literal of a proving test that newly appears in a condition in the source. */
export const specialCaseHintSchema = z.object({
  file: z.string(),
  line: z.number(),
  literal: z.string(),
  testFile: z.string(),
});
export type SpecialCaseHint = z.infer<typeof specialCaseHintSchema>;

/**
 * Which source hunks the proving tests vouch for. It never changes a verdict, and holds only for
 * `snapshot`.
 */
export const explanationSchema = z.object({
  snapshot: z.string(),
  hunks: z.array(labelledHunkSchema),
  hints: z.array(specialCaseHintSchema),
});
export type Explanation = z.infer<typeof explanationSchema>;
