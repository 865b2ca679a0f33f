// The source that the whole run has changed, over all its follow-ups.
import { comparisonOf } from '../checks';
import type { FileVersion, SnapshotId } from '../domain/files';
import type { RunContext } from '../evidence';
import { originOf } from '../state';

/** The present files, with the source as the run found it. */
export async function sourceAtOrigin({ log, workspace }: RunContext): Promise<SnapshotId> {
  const { state } = log;
  const { snapshot, followUps } = state;
  const oldSource = comparisonOf(state)?.oldSource ?? snapshot;
  if (followUps.length === 0) return oldSource;

  const origin = originOf(state).snapshot;
  const versions = new Map<string, FileVersion | null>();
  for (const path of followUps.flatMap(({ earlierSource }) => earlierSource)) {
    versions.set(path, await workspace.versionAt(origin, path));
  }
  return workspace.derive(oldSource, versions);
}
