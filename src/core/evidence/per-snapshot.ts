import type { SnapshotId } from '../domain/files';
import type { Workspace } from '../workspace';

type Picker = (workspace: Workspace, paths: string[]) => Promise<string[]>;
type RememberingPicker = (
  workspace: Workspace,
  snapshot: SnapshotId,
  paths: string[],
) => Promise<Set<string>>;

/** The files are compared before every run of a verdict, and a search is worth making only once. */
export function oncePerSnapshot(pick: Picker): RememberingPicker {
  const lastAnswers = new WeakMap<Workspace, { question: string; picked: Set<string> }>();
  return async (workspace, snapshot, paths) => {
    const question = JSON.stringify([snapshot, paths]);
    const last = lastAnswers.get(workspace);
    if (last?.question === question) return last.picked;
    const picked = new Set(await pick(workspace, paths));
    lastAnswers.set(workspace, { question, picked });
    return picked;
  };
}
