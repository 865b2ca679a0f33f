import * as z from 'zod';

/** Something that the user has allowed, accepted or named, and is not asked again. */
export const standingDecisionSchema = z.object({
  /** A `failure` is waived in every run of the workspace, and any other `waiver` in one run. */
  kind: z.enum(['command', 'failure', 'waiver', 'test-command', 'no-tests']),
  /** Tells it from the others of its kind. */
  id: z.string(),
  text: z.string(),
});
export type StandingDecision = z.infer<typeof standingDecisionSchema>;
