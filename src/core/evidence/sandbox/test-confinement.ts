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
  YARN_FOLDERS,
  YARN_HOME_OF_ROOT,
} from '../../policy/home-folders';
import { type Confinement, type PathRule, rulesFor } from '../../process';
import { findAsync, isFile } from '../../project';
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
  { workspace, store }: Pick<RunContext, 'workspace' | 'store'>,
  level: SandboxLevel,
  copy: CopyUnderTest | undefined,
): Promise<Confinement> {
  const project = await projectFolder(workspace.root);
  const caches = cacheFolders().filter((cache) => pathWithin(project, cache) === undefined);
  await makeFirstCaches(workspace.root);
  await mkdir(store.buildCacheFolder, { recursive: true });

  const rules = [
    ...rulesFor('write', caches),
    ...(await rulesForYarn([workspace.root, project])),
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
  await makeFolders(caches.map((cache) => join(homedir(), cache)));
}

/** The folder of programs may be on PATH, so nothing that is written there lasts. */
async function rulesForYarn(projects: string[]): Promise<PathRule[]> {
  if (!(await findAsync(projects, (folder) => isFile(folder, 'yarn.lock')))) return [];
  const home = process.getuid?.() === 0 ? YARN_HOME_OF_ROOT : homedir();
  const rules: PathRule[] = [
    { path: join(home, YARN_FOLDERS.cache), access: 'write' },
    { path: join(home, YARN_FOLDERS.programs), access: 'discard' },
  ];
  await makeFolders(rules.map(({ path }) => path));
  return rules;
}

/** Where the user cannot make one, the toolchain could not have either. */
async function makeFolders(folders: string[]): Promise<void> {
  for (const folder of folders) await mkdir(folder, { recursive: true }).catch(() => undefined);
}
