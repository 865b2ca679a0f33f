// What tests, builds and checks may reach.
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SandboxLevel } from '../../domain/sandbox';
import {
  CACHE_VARIABLES,
  CACHES,
  COMMON_CACHE,
  FIRST_CACHES_BY_MANIFEST,
} from '../../policy/home-folders';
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
  /** The counterpart of the repository. */
  top: string;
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
    ...(copy ? await rulesInCopy(project, copy) : await rulesInRepository(project)),
    ...rulesFor('hidden', credentialPaths(store.home)),
    ...rulesFor('write', [store.buildCacheFolder]),
  ];
  return { rules, hasNetwork: level === 'auto', isIsolated: false };
}

/**
 * A copy refuses the writes that the workspace does. Only then does the base show that the user's
 * tests need more than the sandbox gives.
 */
async function rulesInCopy(project: string, copy: CopyUnderTest): Promise<PathRule[]> {
  const { folder, top, linkedPackages } = copy;
  const mayWriteBeside = temporaryFolders().some(
    (temporary) => pathWithin(temporary, dirname(project)) !== undefined,
  );
  const linked = linkedPackages.map(({ copy }) => copy);
  return [
    ...rulesFor('read', [project]),
    { path: folder, access: mayWriteBeside ? 'write' : 'read' },
    ...(await rulesInRepository(top)),
    ...rulesFor('discard', linked),
  ];
}

/** `.git` has a rule of its own so that it cannot be swapped for another. */
async function rulesInRepository(project: string): Promise<PathRule[]> {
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
  const caches = [COMMON_CACHE];
  for (const [manifest, ofToolchain] of Object.entries(FIRST_CACHES_BY_MANIFEST)) {
    if (await isFile(root, manifest)) caches.push(...ofToolchain);
  }
  for (const cache of caches) {
    // Where the user cannot make it, the toolchain could not have either.
    await mkdir(join(homedir(), cache), { recursive: true }).catch(() => undefined);
  }
}
