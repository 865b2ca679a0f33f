import type { SnapshotId } from '../domain/files';
import type { Workspace } from '../workspace';
import { LastAnswer } from './last-answer';

type Picker = (workspace: Workspace, paths: string[]) => Promise<string[]>;
type RememberingPicker = (
  workspace: Workspace,
  snapshot: SnapshotId,
  paths: string[],
) => Promise<Set<string>>;

/** Makes the search once for each snapshot and list of paths. */
export function oncePerSnapshot(pick: Picker): RememberingPicker {
  const lastAnswer = new LastAnswer<Set<string>>();
  return (workspace, snapshot, paths) =>
    lastAnswer.to(workspace, [snapshot, paths], async () => new Set(await pick(workspace, paths)));
}
