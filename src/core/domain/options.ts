import * as z from 'zod';
import { reasoningLevelSchema } from './model';

export const sandboxModeSchema = z.enum(['auto', 'strict', 'off']);
export type SandboxMode = z.infer<typeof sandboxModeSchema>;

/** What a change can claim to be. */
export const kindNameSchema = z.enum([
  'fix',
  'feature',
  'refactor',
  'repair',
  'tests',
  'docs',
  'dependencies',
]);
export type KindName = z.infer<typeof kindNameSchema>;

/** What a run was asked to do it with. `resume` and `verify` start from the run's own. */
export const runOptionsSchema = z.object({
  /** Only the user sets it. Absent: a task is a fix, and a `check` takes what the evidence proves. */
  kind: kindNameSchema.optional(),
  scope: z.array(z.string()).default([]),
  /** The model only reads, until the user has accepted its plan. */
  plan: z.boolean().optional(),
  /** Absent: find it in the repository. `null`: the project has no tests. */
  testCommand: z.string().nullable().optional(),
  /** Makes the ignored output that the tests need. Empty: nothing is built. */
  buildCommand: z.string().optional(),
  /** The project's own build, as found when the run began. It runs only if the tests need it. */
  projectBuild: z.string().optional(),
  /** In a monorepo, test only the changed packages and those that depend on them. */
  affected: z.boolean().optional(),
  sandbox: sandboxModeSchema.default('auto'),
  junit: z.string().optional(),
  /** Globs of further ignored files that the tests need in a scratch copy. */
  carry: z.array(z.string()).default([]),
  /** Globs that overrule which side a file is on. Where both match, it is on the test side. */
  source: z.array(z.string()).optional(),
  tests: z.array(z.string()).optional(),
  targets: z.array(z.string()).default([]),
  extraChecks: z.array(z.string()).default([]),
  /** The encoding of files that are not UTF-8 and have no BOM. */
  encoding: z.string().optional(),
  commandTimeoutSeconds: z.number().positive().default(600),

  /** A second model writes tests of its own, from the task and the old files. */
  secondOpinion: z.boolean().optional(),

  /** Faults are planted in the changed lines. That alone changes no verdict. */
  strength: z.boolean().optional(),
  /** The percentage that the check `tests-strong` asks for. */
  minStrength: z.number().min(0).max(100).optional(),
  /** Absent: the time of two runs of the suite, or a minute if that is more. */
  strengthBudgetSeconds: z.number().positive().optional(),

  noProof: z.boolean().default(false),
  allowPreexisting: z.boolean().default(false),
  acceptTestChanges: z.array(z.string()).default([]),
  approve: z.enum(['ask', 'none', 'all']).default('ask'),
  /** Entries of the allow-list, for this run alone. */
  allow: z.array(z.string()).optional(),
  /** Recorded so that a host can resume with the same MCP servers. The core is handed the servers. */
  mcpConfig: z.array(z.string()).optional(),
  askBeforeEdits: z.boolean().default(false),

  maxTurns: z.number().positive().default(50),
  maxToolCalls: z.number().positive().default(200),
  maxTokens: z.number().positive().default(2_000_000),
  maxMinutes: z.number().positive().default(30),
  maxRisky: z.number().nonnegative().default(20),
  maxCost: z.number().positive().optional(),
  /** Prices for a million tokens, in the currency of `maxCost`. */
  inputPrice: z.number().nonnegative().optional(),
  /** For input that is read from the cache. Absent: a tenth of `inputPrice`. */
  cachedPrice: z.number().nonnegative().optional(),
  outputPrice: z.number().nonnegative().optional(),

  contextWindow: z.number().positive().optional(),
  /**
   * Recorded so that a host can resume with the same model. The core is handed the model itself.
   */
  baseUrl: z.string().optional(),
  model: z.string().optional(),
  fallbackModel: z.string().optional(),
  secondModel: z.string().optional(),
  api: z.string().optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: reasoningLevelSchema.optional(),
  idleTimeoutSeconds: z.number().positive().optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;
