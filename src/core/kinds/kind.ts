import type { Rule } from '../checks';
import type { Check } from '../domain/checks';
import type { Comparison } from '../domain/evidence';
import type { KindName } from '../domain/options';
import type { RunState } from '../domain/state';

/** A claim that the user can make about a change, and how it is measured. */
export interface ChangeKind {
  name: KindName;
  /** Opens the model's instructions: its job, and how to go about it. */
  instructions: string;
  /** In the order in which they are shown, and in which their runs are made. */
  checks: readonly Rule[];
  /**
   * Whether the change has the shape of this kind, from what is known without a further run. A
   * `check` that names no kind tries only those, and a refusal offers no other.
   */
  fits: (comparison: Comparison, state: RunState) => boolean;
  /** For the headline, as a clause: what was measured by a proof that passes. */
  measured: (proof: Check, state: RunState) => string;
  wording: {
    /** Follows "verified as": "a refactoring". */
    noun: string;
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
