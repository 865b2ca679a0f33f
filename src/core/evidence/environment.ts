import type { Environment } from '../domain/tests';
import { readEnvironment } from '../project';
import type { Workspace } from '../workspace';

/** What decides results besides the snapshot: what is installed, and the rest of the repository. */
export async function environmentOf(workspace: Workspace): Promise<Environment> {
  const [installed, surroundings] = await Promise.all([
    readEnvironment(workspace.root),
    workspace.surroundings(),
  ]);
  return { ...installed, key: installed.key + surroundings };
}
