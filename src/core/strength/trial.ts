import { isReusable, requestFor } from '../checks';
import type { SnapshotId } from '../domain/files';
import type { TestReport, TestSelection } from '../domain/tests';
import { executeInCopy } from '../evidence/execute';
import type { RunContext } from '../evidence/run-context';
import { withoutSecrets } from '../evidence/secrets';
import { type SourceHunk, versionsWithout } from './source-hunks';

/** Runs tests on a snapshot with some hunks taken back. The result is cached by content, and is no part of the journal. */
export async function tryWithout(
  run: RunContext,
  trial: {
    snapshot: SnapshotId;
    hunks: readonly SourceHunk[];
    only: TestSelection | undefined;
    signal: AbortSignal;
    timeoutMs?: number;
  },
): Promise<TestReport> {
  const { workspace, store, host, log } = run;
  const snapshot = await workspace.derive(
    trial.snapshot,
    await versionsWithout(workspace, trial.hunks),
  );
  const request = requestFor(log.state, 'hunk', snapshot, trial.only);
  const cached = await store.cachedEvidence(request);
  if (cached) return cached.report;
  const report = await executeInCopy(run, request, {
    signal: trial.signal,
    timeoutMs: trial.timeoutMs,
  });
  if (isReusable(report)) await store.cacheEvidence(withoutSecrets({ request, report }, host));
  return report;
}
