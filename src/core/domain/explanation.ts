import type { SnapshotId } from './files';

export type HunkLabel = 'needed' | 'needed-to-build' | 'not-needed' | 'not-examined';

export interface LabelledHunk {
  file: string;
  /**
   * Where the hunk starts in the present file, and how many lines it has there (none for a
   * removal).
   */
  line: number;
  lineCount: number;
  label: HunkLabel;
  /** The proving tests that fail without it. */
  tests: string[];
  /** Why no run decided the label, such as "comments only" or "out of time". */
  note?: string;
}

/** A distinctive literal of a proving test that newly appears in a condition in the source. */
export interface SpecialCaseHint {
  file: string;
  line: number;
  literal: string;
  testFile: string;
}

/**
 * Which source hunks the proving tests vouch for. It never changes a verdict, and holds only for
 * `snapshot`.
 */
export interface Explanation {
  snapshot: SnapshotId;
  hunks: LabelledHunk[];
  hints: SpecialCaseHint[];
}
