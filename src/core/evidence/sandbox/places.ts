// The folders of this machine that the sandbox has rules for.
import { access } from 'node:fs/promises';
import { homedir, tmpdir, userInfo } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { defaultHome } from '../../journal';
import { CREDENTIALS } from '../../policy/home-folders';
import { ancestorsOf, findAsync } from '../../project';
import { pathWithin } from '../../util/paths';

/** HOME, and the account's own, which Java and ssh go by. */
export function homeFolders(): string[] {
  try {
    return [...new Set([homedir(), userInfo().homedir])];
  } catch {
    // In a container, the user may have no account.
    return [homedir()];
  }
}

export function inHomeFolders(names: readonly string[]): string[] {
  return homeFolders().flatMap((home) => names.map((name) => join(home, name)));
}

export function temporaryFolders(): string[] {
  const folders = ['/tmp', '/var/tmp', tmpdir()];
  // macOS keeps each user's caches beside their temporary folder.
  if (process.platform === 'darwin') folders.push(join(dirname(tmpdir()), 'C'));
  return folders;
}

export function foldersNamedBy(variables: readonly string[]): string[] {
  return variables.map((name) => process.env[name] ?? '').filter((value) => isAbsolute(value));
}

/** The user's keys, and the runs of every workspace. */
export function credentialPaths(storeHome: string): string[] {
  const cargoKeys = foldersNamedBy(['CARGO_HOME']).flatMap((folder) => [
    join(folder, 'credentials'),
    join(folder, 'credentials.toml'),
  ]);
  const stores = [storeHome, defaultHome()].map((home) => join(home, 'workspaces'));
  return [...inHomeFolders(CREDENTIALS), ...cargoKeys, ...stores];
}

/** Whether a rule for this folder would take in a whole home or temporary folder. */
export function isTooWide(folder: string): boolean {
  const guarded = [...homeFolders(), ...temporaryFolders()];
  return guarded.some((each) => pathWithin(folder, each) !== undefined);
}

/** The repository that holds the workspace, unless it takes in home. Or else the workspace. */
export async function projectFolder(root: string): Promise<string> {
  const candidates = ancestorsOf(root).filter((folder) => !isTooWide(folder));
  return (await findAsync(candidates, (folder) => exists(join(folder, '.git')))) ?? root;
}

export function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}
