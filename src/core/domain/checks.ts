import type { Evidence, EvidenceRequest } from './evidence';
import type { TestResult } from './tests';

export type CheckStatus = 'pass' | 'fail' | 'stale' | 'pending' | 'unavailable' | 'waived';

/** Something in the way of a check that the user, and only the user, may waive. */
export interface Finding {
  /** Changes when the finding does, which is how a waiver lapses. */
  id: string;
  kind: 'preexisting-failure' | 'test-change' | 'no-proof' | 'out-of-scope' | 'unavailable';
  summary: string;
  /** The changed files that it is about. */
  files: string[];
  waived: boolean;
}

export interface Check {
  id: string;
  /** A few words for a checklist row. */
  title: string;
  status: CheckStatus;
  /** What was seen, for the user. Test and file names are in backticks. */
  detail: string;
  /** What would satisfy the check, for the model. Absent where the model can do nothing about it. */
  remedy?: string;
  findings?: Finding[];
  /** The tests that the row is about: those that fail, prove the fix, or were weakened. */
  tests?: TestResult[];
  /** The runs that the status rests on. */
  evidence?: Evidence[];
  /** The run that is missing before the check can be decided. */
  needs?: EvidenceRequest;
}

export function isMet({ status }: Check): boolean {
  return status === 'pass' || status === 'waived';
}
