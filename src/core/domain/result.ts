import * as z from 'zod';
import type { Check, Finding } from './checks';
import type { StopReason } from './events';
import type { KindName } from './options';
import type { Plan } from './plan';
import type { SandboxResult } from './sandbox';
import type { Strength } from './strength';

/**
 * `stale`: the run finished, and the files have changed since. `untested`: it finished, and nothing
 * fails, but the project has no tests. `answered`: it ended with an answer, and claims nothing.
 */
export const runOutcomeSchema = z.enum([
  'verified',
  'verified-with-waiver',
  'stale',
  'untested',
  'answered',
  'unverified',
]);
export type RunOutcome = z.infer<typeof runOutcomeSchema>;

type NextAction =
  | { type: 'review' }
  /** Resume with the option `secondOpinion`. */
  | { type: 'second-opinion' }
  | { type: 'read-opinion' }
  | { type: 'name-base' }
  | { type: 'resume' }
  | { type: 'accept-plan' }
  | { type: 'settle' }
  /** Verify again, as a change of this kind. */
  | { type: 'set-kind'; kind: KindName }
  /** Do without the proof. It comes last. */
  | { type: 'waive-proof'; findings: Finding[] }
  | { type: 'waive'; findings: Finding[] }
  /** Work for the user's own hands: on what fails, or on the set-up. */
  | { type: 'mend' }
  | { type: 'name-test-command' }
  | { type: 'save'; files: readonly string[] }
  /** `offerFresh`: the tests fail, and a reused test run may hide that the cause is gone. */
  | { type: 'verify'; offerFresh: boolean }
  | { type: 'undo' };

/** Something that the user can do now. One without `text` is possible, but is not advised. */
export type NextStep = NextAction & { text?: string };

export interface Report {
  why: string;
  met: Check[];
  unmet: Check[];
  /** The model's own notes, which nothing has checked. A verified run shows none. */
  notes: { confirmed: string[]; notDone: string[] };
  modelSummary?: string;
}

export interface RunResult {
  runId: string;
  verdict: 'verified' | 'unverified';
  outcome: RunOutcome;
  /** What the change was judged as. */
  kind: KindName;
  /** The outcome in a word or two, for a list or a status bar. */
  label: string;
  /** The outcome, the kind and what was measured, in one line for people. */
  headline: string;
  /** Absent while the run is live, and after a crash. */
  stopReason?: StopReason;
  report: Report;
  /** In the order in which to show them. A type can occur more than once. */
  nextSteps: NextStep[];
  /** The plan that awaits the user. */
  plan?: Plan;
  checks: Check[];
  changedFiles: string[];
  sandbox: SandboxResult;
  /** Present once it is being measured, and only for the present files. */
  strength?: Strength;
  counts: { turns: number; toolCalls: number; modelRequests: number };
  /** Present where prices are set. */
  cost?: number;
}
