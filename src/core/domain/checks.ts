import type { Evidence, EvidenceRequest } from './evidence';
import type { TestResult } from './tests';

export type CheckStatus = 'pass' | 'fail' | 'stale' | 'pending' | 'unavailable' | 'waived';

/** The id of the check that holds the proof. It is the same for every kind of change. */
export const PROOF_CHECK = 'fix-proven';

/** Something in the way of a check that the user, and only the user, may waive. */
export interface Finding {
  /** Changes when the finding does, which is how a waiver lapses. */
  id: string;
  kind:
    | 'preexisting-failure'
    | 'test-change'
    | 'no-proof'
    | 'shortcut'
    | 'out-of-scope'
    | 'second-opinion'
    | 'weak-tests'
    | 'unavailable';
  summary: string;
  /** The changed files that it is about. */
  files: string[];
  /** The line that it points at, in the present files. */
  location?: { file: string; line: number };
  waived: boolean;
}

/** What would satisfy a failing check. It names no tool, since any agent may read it. */
export interface Remedy {
  /** What to do, in whole sentences. */
  action: string;
  /** When to leave it to the user instead, as a clause: "the task needs the change". */
  userDecidesIf?: string;
  /** What the failing tests or command said. */
  failures?: string;
}

export interface Check {
  id: string;
  /** A few words for a checklist row. */
  title: string;
  /** Present on a check that the user added: the command that must exit 0. */
  command?: string;
  status: CheckStatus;
  /** What was seen, for the user. Test and file names are in backticks. */
  detail: string;
  /** Absent where an agent can do nothing about it. */
  remedy?: Remedy;
  findings?: Finding[];
  /** The tests that the row is about: those that fail, prove the change, or were weakened. */
  tests?: TestResult[];
  /** For a proof in which no single test proves anything: how many it rests on. */
  testCount?: number;
  /** The runs that the status rests on. */
  evidence?: Evidence[];
  /** The run that is missing before the check can be decided. */
  needs?: EvidenceRequest;
  /** Whether it rests on planted faults, or waits for more of them. */
  strength?: 'used' | 'needed';
}

export function isMet({ status }: Check): boolean {
  return status === 'pass' || status === 'waived';
}

export function describeCheck({ id, status, detail }: Check): string {
  return `${id} (${status}): ${detail}`;
}

export type Reader = 'own-model' | 'other-agent';

const HOW_TO_REACH_THE_USER: Record<Reader, string> = {
  'own-model': 'finish with cannot_meet and say why',
  'other-agent': 'tell the user why',
};

/** Tells an agent why a check fails, and what to do about it. */
export function explainFailure({ id, detail, remedy }: Check, reader: Reader): string {
  const lines = [`${id} fails: ${detail}`];
  if (!remedy) return lines.join('\n');

  lines.push(remedy.action);
  if (remedy.userDecidesIf) {
    const handOver = HOW_TO_REACH_THE_USER[reader];
    lines.push(`If ${remedy.userDecidesIf}, ${handOver}: only the user can accept that.`);
  }
  if (remedy.failures) lines.push(remedy.failures);
  return lines.join('\n');
}
