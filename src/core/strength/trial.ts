import { requestFor } from '../checks';
import type { SnapshotId } from '../domain/files';
import type { TestReport, TestSelection } from '../domain/tests';
import { cachedRun } from '../evidence/cached-run';
import { executeInCopy } from '../evidence/execute';
import type { RunContext } from '../evidence/run-context';
import { type SourceHunk, versionsWithout } from './source-hunks';

interface Trial {
  snapshot: SnapshotId;
  /** The hunks to take back. */
  hunks: readonly SourceHunk[];
  only: TestSelection | undefined;
  signal: AbortSignal;
  timeoutMs?: number;
}

/** Runs tests with some hunks taken back. The result is cached by content, and not journalled. */
export async function tryWithout(run: RunContext, trial: Trial): Promise<TestReport> {
  const { workspace, log } = run;
  const versions = await versionsWithout(workspace, trial.hunks);
  const snapshot = await workspace.derive(trial.snapshot, versions);
  const request = requestFor(log.state, 'hunk', snapshot, trial.only);
  const { signal, timeoutMs } = trial;
  return cachedRun(run, request, () => executeInCopy(run, request, { signal, timeoutMs }));
}
