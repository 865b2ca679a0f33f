// What a `check` measures against, and what it takes over from the run before it.
import { UsageError } from '../domain/errors';
import type { SnapshotId } from '../domain/files';
import type { Recorder } from '../domain/ports';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { Journal, type Store } from '../journal';
import { reduce } from '../state';
import type { Workspace } from '../workspace';
import type { WorkspaceHandle } from './workspace-handle';

export const DEFAULT_REVISION = 'HEAD';
const SHORT_COMMIT = 7;

interface NamedBase {
  base: SnapshotId;
  goal: string;
}

/** A name such as `HEAD` moves on, so the goal names the commit too. */
export async function baseNamed(
  workspace: Workspace,
  revision: string,
  leftOut: string[] = [],
): Promise<NamedBase> {
  const base = await withPresentFiles(
    workspace,
    await workspace.snapshotOfRevision(revision),
    leftOut,
  );
  const commit = await workspace.commitOf(revision);
  const note = commit.startsWith(revision) ? '' : ` (commit ${commit.slice(0, SHORT_COMMIT)})`;
  return { base, goal: `Changes since ${revision}${note}` };
}

async function withPresentFiles(
  workspace: Workspace,
  snapshot: SnapshotId,
  paths: string[],
): Promise<SnapshotId> {
  if (paths.length === 0) return snapshot;
  const changes = await workspace.diff(snapshot, await workspace.snapshot());
  const taken = changes.filter(({ path }) => paths.includes(path));
  return workspace.derive(snapshot, new Map(taken.map(({ path, after }) => [path, after])));
}

/**
 * A check of the uncommitted change is about what is uncommitted now. Where nothing is, the change
 * that has been committed is judged again, against the commit that the goal names.
 */
export async function followHead({ log, workspace }: RunContext): Promise<void> {
  const { revision, goal, stop } = log.state;
  if (revision !== DEFAULT_REVISION || !stop) return;
  const head = await baseNamed(workspace, revision).catch((error: unknown) => {
    if (error instanceof UsageError) return undefined;
    throw error;
  });
  if (!head || head.goal === goal || head.base === (await workspace.snapshot())) return;
  log.record({ type: 'rebased', ...head });
}

/** A finding's id is a hash of what was found, so a waiver of anything else has no effect here. */
export async function keepWaivers(
  { store, workspace }: WorkspaceHandle,
  log: Recorder,
): Promise<void> {
  const earlier = await runBefore(store, log.state.id);
  if (earlier?.base !== log.state.base) return;
  if (earlier.waivers.size > 0) log.record({ type: 'waived', findings: [...earlier.waivers] });

  const { kind } = earlier.options;
  const { options } = log.state;
  if (kind && !options.kind && earlier.snapshot === (await workspace.snapshot())) {
    log.record({ type: 'configured', options: { ...options, kind } });
  }
}

/** Questions are passed over. */
async function runBefore(store: Store, runId: string): Promise<RunState | undefined> {
  for (const { id } of await store.runs()) {
    if (id === runId) continue;
    const events = await new Journal(store.journalPath(id)).read().catch(() => undefined);
    const state = events && reduce(events);
    if (state?.mode !== 'ask') return state;
  }
  return undefined;
}
