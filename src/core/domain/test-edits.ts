// What the syntax of the changed test files says.
import * as z from 'zod';

const declarationSchema = z.object({
  file: z.string(),
  name: z.string(),
  hasComputedName: z.boolean(),
  suites: z.array(z.string()),
  /** Lines, from 1. */
  first: z.number(),
  last: z.number(),
});
export type Declaration = z.infer<typeof declarationSchema>;

const loosenedTestSchema = z.object({
  file: z.string(),
  /** In the present file: of what took the assertion's place, or else of the test. */
  line: z.number(),
  name: z.string(),
  /** `disarmed`: it is still written, but cannot fail the test. */
  how: z.enum(['lost', 'loosened', 'disarmed']),
  /** The first assertion that it concerns, as it was written. */
  assertion: z.string(),
});
export type LoosenedTest = z.infer<typeof loosenedTestSchema>;

/** An assertion that its test can pass without coming to. */
export const bypassableSchema = z.object({
  file: z.string(),
  line: z.number(),
  /** The same for this assertion of this test, wherever it moves in the file. */
  key: z.string(),
});
export type Bypassable = z.infer<typeof bypassableSchema>;

export const testEditsSchema = z.object({
  /** Old tests that live on under another name, in another suite or file, or as rows. */
  renamed: z.array(z.object({ before: declarationSchema, after: declarationSchema })),
  loosened: z.array(loosenedTestSchema),
  /** Edited files that still hold every value that they held. */
  extended: z.array(z.string()),
  /** Every old test and helper is as it was. */
  onlyAdds: z.boolean().optional(),
  /** New tests that pass whatever the source does. */
  hollow: z.array(declarationSchema).optional(),
  /** Edited files with no new assertion and no new value. */
  askingNothingNew: z.array(z.string()).optional(),
  bypassable: z.array(bypassableSchema),
  /** Tests that read expected output from these files, which the change wrote. */
  goldenReaders: z.array(z.object({ test: declarationSchema, files: z.array(z.string()) })),
});
export type TestEdits = z.infer<typeof testEditsSchema>;
