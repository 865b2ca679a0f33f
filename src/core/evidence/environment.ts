import { join, posix } from 'node:path';
import type { RunState } from '../domain/state';
import type { Environment } from '../domain/tests';
import {
  format1EnvironmentKey,
  namesIn,
  namesLocalDependencies,
  readEnvironment,
} from '../project';
import type { Workspace } from '../workspace';

/**
 * What decides results besides the snapshot: what is installed, the rest of the repository, and
 * ignored code.
 */
export async function environmentOf(
  workspace: Workspace,
  carry: string[] = [],
): Promise<Environment> {
  const [installed, surroundings, carriedCode] = await Promise.all([
    installedIn(workspace),
    workspace.surroundings(),
    workspace.carriedCode(carry),
  ]);
  return { ...installed, key: installed.key + surroundings + carriedCode };
}

/** A run of format 1 keeps its evidence until its next attempt, unless something was installed. */
export async function environmentOfRun(
  workspace: Workspace,
  state: RunState,
): Promise<Environment> {
  const environment = await environmentOf(workspace, state.options.carry);
  // Each attempt since that format records a sandbox.
  if (state.sandbox || environment.key === state.environment.key) return environment;
  const earlierKey =
    (await format1EnvironmentKey(workspace.root)) + (await workspace.surroundings());
  return earlierKey === state.environment.key ? state.environment : environment;
}

async function installedIn(workspace: Workspace): Promise<Environment> {
  const { root } = workspace;
  const manifests = (await workspace.listFiles()).filter(namesLocalDependencies);
  const goModules = manifests.filter((path) => posix.basename(path) === 'go.mod');
  const candidates = new Set(['.', ...goModules.map((path) => posix.dirname(path))]);
  const vendorFolders: string[] = [];
  for (const folder of candidates) {
    const vendor = posix.join(folder, 'vendor');
    const isInstalled =
      (await namesIn(root, vendor)).length > 0 && (await workspace.isIgnored(`${vendor}/`));
    if (isInstalled) vendorFolders.push(join(root, vendor));
  }
  return readEnvironment(root, {
    manifests: manifests.map((path) => join(root, path)),
    vendorFolders,
  });
}
