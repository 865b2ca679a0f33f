// What tests, builds and checks may reach.
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SandboxLevel } from '../../domain/sandbox';
import { CACHE_VARIABLES, CACHES, FIRST_CACHES_BY_MANIFEST } from '../../policy/home-folders';
import { type Confinement, type PathRule, rulesFor } from '../../process';
import { isFile } from '../../project';
import { pathWithin } from '../../util/paths';
import type { RunContext } from '../run-context';
import {
  credentialPaths,
  foldersNamedBy,
  homeFolders,
  inHomeFolders,
  projectFolder,
  temporaryFolders,
} from './places';

export interface CopyUnderTest {
  /** All of the copy. */
  folder: string;
  /** Folders whose files are hard links to the workspace's. */
  linkedPackages: readonly { copy: string }[];
}

/** Git starts the programs that these name, with the user's rights, the next time that it runs. */
const GIT_SETTINGS = ['.git/hooks', '.git/config', '.git/config.worktree'];

/** Without a copy, the process runs in the workspace. */
export async function testConfinement(
  { workspace, store }: RunContext,
  level: SandboxLevel,
  copy: CopyUnderTest | undefined,
): Promise<Confinement> {
  const project = await projectFolder(workspace.root);
  const caches = cacheFolders().filter((cache) => pathWithin(project, cache) === undefined);
  await makeFirstCaches(workspace.root);
  await mkdir(store.buildCacheFolder, { recursive: true });

  const rules = [
    ...rulesFor('write', caches),
    ...rulesFor('read', homeFolders()),
    ...rulesFor('write', temporaryFolders()),
    ...(copy ? rulesInCopy(project, copy) : await rulesInWorkspace(project)),
    ...rulesFor('hidden', credentialPaths(store.home)),
    ...rulesFor('write', [store.buildCacheFolder]),
  ];
  return { rules, hasNetwork: level === 'auto', isIsolated: false };
}

function rulesInCopy(project: string, { folder, linkedPackages }: CopyUnderTest): PathRule[] {
  const linked = linkedPackages.map(({ copy }) => copy);
  return [
    ...rulesFor('read', [project]),
    ...rulesFor('write', [folder]),
    ...rulesFor('discard', linked),
  ];
}

/** `.git` has a rule of its own so that it cannot be swapped for another. */
async function rulesInWorkspace(project: string): Promise<PathRule[]> {
  const git = join(project, '.git');
  const settings = GIT_SETTINGS.map((name) => join(project, name));
  return [
    { path: project, access: 'write' },
    { path: git, access: (await isFile(git)) ? 'read' : 'write' },
    ...rulesFor('read', settings),
  ];
}

function cacheFolders(): string[] {
  return [
    ...inHomeFolders(CACHES),
    ...foldersNamedBy(CACHE_VARIABLES),
    ...foldersNamedBy(['GOPATH']).map((folder) => join(folder, 'pkg')),
    ...foldersNamedBy(['CARGO_HOME']).flatMap((home) => [
      join(home, 'registry'),
      join(home, 'git'),
    ]),
  ];
}

async function makeFirstCaches(root: string): Promise<void> {
  for (const [manifest, caches] of Object.entries(FIRST_CACHES_BY_MANIFEST)) {
    if (!(await isFile(root, manifest))) continue;
    for (const cache of caches) {
      // Where the user cannot make it, the toolchain could not have either.
      await mkdir(join(homedir(), cache), { recursive: true }).catch(() => undefined);
    }
  }
}
