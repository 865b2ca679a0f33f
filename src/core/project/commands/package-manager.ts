import { dirname } from 'node:path';
import { findProgram } from '../../process';
import { pathWithin } from '../../util/paths';
import { ancestorsOf, findAsync } from '../folders';
import { isFile } from '../project-files';
import { readManifest, workspaceFolders } from './manifest';

export type PackageManager = 'npm' | 'pnpm' | 'yarn';

const MANAGERS: PackageManager[] = ['npm', 'pnpm', 'yarn'];
const LOCKFILES: [string, PackageManager][] = [
  ['package-lock.json', 'npm'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
];

/** How each starts a program that the project has installed. */
export const PROGRAM_LAUNCHERS: Record<PackageManager, string> = {
  npm: 'npx',
  pnpm: 'pnpm exec',
  yarn: 'yarn',
};

/** A package of a monorepo goes by the monorepo's manager. */
export async function packageManagerOf(root: string): Promise<PackageManager> {
  const preferred = await managerNamedIn((await monorepoAround(root)) ?? root);
  // npm runs any project's scripts, once something has installed its packages.
  if (preferred === 'npm' || !(await findProgram(preferred))) return 'npm';
  return preferred;
}

async function managerNamedIn(folder: string): Promise<PackageManager> {
  const manifest = await readManifest(folder, '');
  const pinned = MANAGERS.find((name) => manifest?.packageManager.startsWith(`${name}@`));
  const lockfile = await findAsync(LOCKFILES, ([name]) => isFile(folder, name));
  return pinned ?? lockfile?.[1] ?? 'npm';
}

/** The root of the monorepo that lists this folder among its packages. Both are absolute. */
export async function monorepoAround(folder: string): Promise<string | undefined> {
  if (!(await isFile(folder, 'package.json'))) return undefined;
  return findAsync(ancestorsOf(dirname(folder)), async (above) => {
    const packages = await workspaceFolders(above, '');
    return packages.includes(pathWithin(above, folder) ?? '');
  });
}
