// What a process did to ignored files, which no snapshot shows.
import type { FileChange } from '../domain/files';
import { encodingOf } from '../edits';
import type { HeldFile, Survey } from '../workspace';
import { isReport } from './leftovers';
import { tryToKeep } from './moved-files';
import type { RunContext } from './run-context';

interface IgnoredChangesRequest {
  survey: Survey;
  /** Paths whose change is measured already, or is the user's. */
  settled: Set<string>;
  /** Tests replace their own output each time, and that is not worth bringing back. */
  onlyOlderThanRun: boolean;
}

/** Both sides of each change are put in the store. */
export async function changesOfIgnoredFiles(
  { workspace, log }: RunContext,
  { survey, settled, onlyOlderThanRun }: IgnoredChangesRequest,
): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { file, isDeleted } of await survey.alteredIgnoredFiles()) {
    const { path, version, bytes, madeAt } = file;
    if (settled.has(path) || (!isDeleted && mayBeLive(file))) continue;
    const isNew = madeAt >= log.state.startedAt && !log.state.histories.has(path);
    if (onlyOlderThanRun && isNew) continue;

    const after = await tryToKeep(workspace, path);
    if (after === undefined) continue;
    await workspace.store(bytes);
    changes.push({ path, before: version, after });
  }
  return changes;
}

/** It may be the database or the state of a server that the user runs, and must not be turned back. */
function mayBeLive({ path, bytes, isInIgnoredFolder }: HeldFile): boolean {
  if (isReport(path)) return false;
  return isInIgnoredFolder || encodingOf(bytes) === undefined;
}
