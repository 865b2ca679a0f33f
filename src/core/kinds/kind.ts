import type { Rule } from '../checks';

/** A claim that the user can make about a change, and how it is measured. */
export interface ChangeKind {
  name: string;
  /** Opens the model's instructions: its job, and how to go about it. */
  instructions: string;
  /** In the order in which they are shown, and in which their runs are made. */
  checks: readonly Rule[];
  wording: {
    /** For the model, as a clause: what proves this kind of change. */
    proof: string;
    /** For the model, when the user has waived the proof in advance. */
    noProofAsked: string;
    /** For the user, on the task box. */
    proofRequired: string;
    /** For the user, on the panel's first page. */
    proofPromise: string;
    /** For the user, when the project has no tests. */
    untested: string;
  };
}
