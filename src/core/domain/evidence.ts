import * as z from 'zod';
import { changedFileSchema } from './changed-code';
import { fileChangeSchema } from './files';
import { installMismatchSchema, natureFactsSchema } from './nature';
import { renamingSchema } from './renaming';
import { sandboxLevelSchema } from './sandbox';
import { shortcutFactsSchema } from './shortcuts';
import { testEditsSchema } from './test-edits';
import { fileRoleSchema, testReportSchema, testSelectionSchema } from './tests';

const REWRITING_PURPOSES = [
  // The present files, with marks that tell which statements run:
  'lines',
  // With their new functions emptied:
  'emptied',
  // With the changed files that take no marks as the old source has them:
  'old-data',
] as const;
export type RewritingPurpose = (typeof REWRITING_PURPOSES)[number];

const purposeSchema = z.enum([
  // The present files, in the workspace.
  'suite',
  // A command of the user's own, in the workspace.
  'extra',
  // The rest run in a scratch copy. The base:
  'baseline',
  // The base's source under the present tests, and the same once more:
  'old-source',
  'old-source-again',
  // The present files, to show that a copy can run them:
  'control',
  // The present source under the base's tests:
  'originals',
  // The present files with some hunks taken back:
  'hunk',
  // The present files with one planted fault, and with none:
  'fault',
  // A second opinion's tests, on the old source or the new, and on the new once more:
  'opinion',
  'opinion-again',
  ...REWRITING_PURPOSES,
  // A command of the user's own: on the base, the same once more, and on the present files.
  'extra-base',
  'extra-base-again',
  'extra-control',
  // With its script and settings as first written:
  'extra-originals',
]);
export type Purpose = z.infer<typeof purposeSchema>;

/** It runs a command that names no tests. */
export function isExtra(purpose: Purpose): boolean {
  return purpose.startsWith('extra');
}

export function runsInWorkspace(purpose: Purpose): boolean {
  return purpose === 'suite' || purpose === 'extra';
}

export function rewritesSource(purpose: Purpose): purpose is RewritingPurpose {
  return REWRITING_PURPOSES.some((rewriting) => rewriting === purpose);
}

/** One run that a check needs. Equal requests give the same evidence, whoever asks. */
const evidenceRequestSchema = z.object({
  purpose: purposeSchema,
  snapshot: z.string(),
  environment: z.string(),
  command: z.string(),
  junit: z.string().optional(),
  carry: z.array(z.string()).optional(),
  only: testSelectionSchema.optional(),
  /** Makes the ignored output in a copy, if the tests turn out to need any. */
  build: z.string().optional(),
  /** They are known to: the build comes first, and even the suite runs in a copy. */
  needsBuild: z.boolean().optional(),
  /** Folders of a monorepo's packages whose tests are left out. */
  skippedPackages: z.array(z.string()).optional(),
  /** Absent: it runs with the user's own rights. */
  sandbox: sandboxLevelSchema.optional(),
  /** A hash of the changed source files' paths, which decide the ignored files that a copy gets. */
  changedSource: z.string().optional(),
  /** A compiler that has written its output does not stop the command. */
  ignoresTypeErrors: z.boolean().optional(),
  /** A shorter limit than the run's own. It is no part of the key, as no timeout is cached. */
  timeLimitMs: z.number().optional(),
  /** It is made anew, and takes the place of the run with the same key. */
  isRepeat: z.boolean().optional(),
  /** For a run that rewrites what has changed: the snapshot against which that is told. */
  changedSince: z.string().optional(),
  /** And the one that has the change, where the tests are those of another. */
  changedUntil: z.string().optional(),
  /** The files that go back to how they were at `changedSince`. */
  takenBack: z.array(z.string()).optional(),
  /** Statements that get the marks, in place of the changed ones. A mark is an index into this. */
  watched: z
    .array(z.object({ file: z.string(), line: z.number(), start: z.number().optional() }))
    .optional(),
});
export type EvidenceRequest = z.infer<typeof evidenceRequestSchema>;

/** The facts of one run. What they mean is for the checks to say, so they can be cached. */
export const evidenceSchema = z.object({
  request: evidenceRequestSchema,
  report: testReportSchema,
  /** A baseline that was not run in a copy: it is the suite of a run that verified these files. */
  isBorrowed: z.boolean().optional(),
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
  build,
  needsBuild,
  skippedPackages,
  sandbox,
  changedSource,
  ignoresTypeErrors,
  changedSince,
  changedUntil,
  takenBack,
  watched,
}: EvidenceRequest): string {
  // Journals hold keys, so a request that uses no later field keeps the key that it had.
  const laterFields = [build, skippedPackages, sandbox, needsBuild, changedSource];
  const usesLaterFields = laterFields.some((field) => field !== undefined);
  return JSON.stringify([
    purpose,
    snapshot,
    environment,
    command,
    junit,
    carry,
    only?.files,
    only?.names,
    ...(usesLaterFields ? laterFields : []),
    ...(ignoresTypeErrors ? ['ignores-type-errors'] : []),
    ...(rewritesSource(purpose) ? [changedSince, changedUntil, takenBack, watched] : []),
  ]);
}

/** The present files against the base, parted into the source and the test side. */
export const comparisonSchema = z.object({
  snapshot: z.string(),
  /** `testPath`: its name alone puts it among the tests, which are in any scope. */
  changes: z.array(
    fileChangeSchema.extend({
      ...natureFactsSchema.shape,
      role: fileRoleSchema,
      inSource: z.boolean(),
      inTests: z.boolean(),
      testPath: z.boolean(),
      /** Lines of a changed test file, from 1, that search the text of the source. */
      sourceSearches: z.array(z.object({ first: z.number(), last: z.number() })).optional(),
      /** A test file that no other file imports. Absent where nobody looked. */
      standsAlone: z.boolean().optional(),
      /** It existed at the base, names no test, and says what the test command does. */
      definesStage: z.boolean().optional(),
      /** It has its role from `--source` or `--tests`. */
      isOverruled: z.boolean().optional(),
    }),
  ),
  /** What changed in each file of the source. Release 0.1.0 did not record it. */
  code: z.array(changedFileSchema).optional(),
  oldSource: z.string(),
  /** The old source, and the source files that the change added. Absent if that is no mixture. */
  oldSourceWithAdded: z.string().optional(),
  testEdits: testEditsSchema.optional(),
  originals: z.string(),
  /** For a refactoring: how `originals` differs from what the base had. */
  renaming: renamingSchema.optional(),
  /** `originals` with the tests of the second opinion, once there is one. */
  withOpinion: z.string().optional(),
  /** The present files, with each that defines a stage as the base has it. Absent if none changed. */
  originalStages: z.string().optional(),
  /** Absent in a run of release 0.1.0. */
  shortcuts: shortcutFactsSchema.optional(),
  /** Dependencies whose declared version changed. */
  bumped: z.array(z.string()),
  /** Present where no code changed, and some list of dependencies did. */
  installMismatches: z.array(installMismatchSchema).optional(),
  /** Dependencies that are no longer declared. */
  removed: z.array(z.string()).optional(),
  /** Under `--affected`. Without `packages` the whole suite runs, for that `reason`. */
  affected: z
    .object({
      packages: z.array(z.string()).optional(),
      command: z.string().optional(),
      skippedPackages: z.array(z.string()).optional(),
      reason: z.string().optional(),
    })
    .optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;
export type ComparedChange = Comparison['changes'][number];
