import * as z from 'zod';
import { bypassableSchema } from './test-edits';
import { markRunSchema } from './changed-code';

const testFailureSchema = z.object({
  /**
   * `load`: could not be loaded, collected or compiled.
   * `missing-symbol`: the test itself used a function, export or parameter that the source lacks.
   * `snapshot`: output differs from a stored snapshot.
   * `failure`: an assertion, a crash in the code under test, or the runner's timeout for one test.
   */
  kind: z.enum(['failure', 'snapshot', 'load', 'missing-symbol']),
  /** For people and the model: bounded, without colour codes, paths relative to the root. */
  message: z.string(),
  /** Equal for the same failure in any copy: no folders, times, addresses or line numbers. */
  signature: z.string(),
  location: z.object({ file: z.string(), line: z.number() }).optional(),
  /** At the base: the assertion that failed, if the test could pass without coming to it. */
  bypassable: bypassableSchema.optional(),
});
export type TestFailure = z.infer<typeof testFailureSchema>;

/** Stands for a test's file where the runner cannot tell it. */
export const UNKNOWN_FILE = '';

export const testRefSchema = z.object({
  /** The file that declares the test, relative to the root, or `UNKNOWN_FILE`. */
  file: z.string(),
  /** The full name, with its suites and without line numbers. Names can repeat. */
  name: z.string(),
});
export type TestRef = z.infer<typeof testRefSchema>;

/** One real test: never a suite, and never a file that a runner reports as if it were a test. */
export const testResultSchema = testRefSchema.extend({
  /** An expected failure is `todo`. */
  status: z.enum(['passed', 'failed', 'skipped', 'todo']),
  line: z.number().optional(),
  failure: testFailureSchema.optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const testReportSchema = z.object({
  /** `setup-fault`: the runner, the interpreter or a declared dependency is not installed. */
  ending: z.enum(['exited', 'timeout', 'cancelled', 'setup-fault']),
  /** `null` after a signal. */
  exitCode: z.number().nullable(),
  /** The runners that were expected or seen. With none, there is only the exit status to go by. */
  runners: z.array(z.string()),
  tests: z.array(testResultSchema),
  /** Failures outside any test: a file that did not load, a compile error, a suite's hook. */
  errors: z.array(z.object({ file: z.string(), failure: testFailureSchema })),
  /**
   * One sentence on why `tests` may not be the whole suite: no end marker, a crash, a bail, a
   * malformed report, a later `&&` stage that never ran, or what is not installed. Absent when
   * the report is whole.
   */
  gap: z.string().optional(),
  /** Test files whose process ended in the midst of its tests, with no test to blame. */
  crashedIn: z.array(z.string()).optional(),
  /** No test file could affect another: each had its own process or module registry. */
  isolatesFiles: z.boolean(),
  /** Head and tail of what the command printed. */
  output: z.string(),
  durationMs: z.number(),
  /** Ignored files and folders that the scratch copy lacked. */
  notCarried: z.array(z.string()).optional(),
  /** Ignored files and folders that the scratch copy took from the workspace. */
  carried: z.array(z.string()).optional(),
  /** Installed files that the run wrote to, and that its copy shares with the workspace. */
  writtenPackageFiles: z.array(z.string()).optional(),
  /** Files that are named like tests, and in which a run of the whole suite reported none. */
  unreachedFiles: z.array(z.string()).optional(),
  /** In a marked copy: the marks that were reached. */
  marksRun: z.array(markRunSchema).optional(),
  /** The build that came before the tests. Its time is no part of `durationMs`. */
  build: z
    .object({
      outcome: z.enum(['built', 'reused', 'failed', 'unneeded']),
      durationMs: z.number(),
      /** Where this version has another than the request names. Empty if it has none. */
      command: z.string().optional(),
    })
    .optional(),
});
export type TestReport = z.infer<typeof testReportSchema>;

/** The tests that a run needs. A runner that cannot narrow that far runs more, never fewer. */
export const testSelectionSchema = z.object({
  files: z.array(z.string()),
  /** Full names within those files, as the runner reported them. */
  names: z.array(z.string()).optional(),
});
export type TestSelection = z.infer<typeof testSelectionSchema>;

/**
 * What a file is to the tests.
 * `test`: declares tests.
 * `snapshot`: stored expected output.
 * `support`: a helper, fixture, mock or runner configuration.
 * `mixed`: source that also holds tests or their configuration.
 */
export const fileRoleSchema = z.enum(['source', 'test', 'snapshot', 'support', 'mixed']);
export type FileRole = z.infer<typeof fileRoleSchema>;

/** What is installed for the project, outside its snapshot. */
export const environmentSchema = z.object({
  /** Changes whenever anything installed does. */
  key: z.string(),
  /** Installed versions of the packages that the project uses, by name. */
  versions: z.record(z.string(), z.string()),
});
export type Environment = z.infer<typeof environmentSchema>;

export function testKey({ file, name }: TestRef): string {
  return `${file}\0${name}`;
}
