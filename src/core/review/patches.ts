import type { FileChange, FilePatch } from '../domain/files';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { changedFiles, judgedChanges, netSteps } from '../state';
import { namedEncoding, patchesOf } from '../tools';

/** The diffs of one action, or with no id, of the whole run. */
export function patchesOfRun(run: RunContext, actionId: string | undefined): Promise<FilePatch[]> {
  const { state } = run.log;
  const changes =
    actionId === undefined ? changesOfRun(state) : (state.actions.get(actionId)?.changes ?? []);
  return patchesOf(run.workspace, changes, (path) => namedEncoding(run, path));
}

/** A fix's own steps, or the whole change that a check judged. */
function changesOfRun(state: RunState): FileChange[] {
  if (state.mode === 'check') return judgedChanges(state);
  return changedFiles(state).flatMap((path) => netSteps(state.edits.get(path) ?? []));
}
