// Finds what a project needs from outside its repository.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestorsOf, findAsync, localDependencies, type ManifestText } from '../../project';
import { ifReachable, statsOf } from '../disk/files';
import { fixedPartOf } from './carry-globs';
import { holds } from './layout';

const PROJECT_MANIFESTS = ['package.json', 'Cargo.toml', 'go.mod', 'pyproject.toml'];
const PNP_FILES = ['.pnp.cjs', '.pnp.js', '.pnp.data.json'];
const PNP_ARCHIVE = /"packageLocation": "([^"]+\.zip)\//g;
/** In Yarn's virtual paths, the number says how many folders to go up. */
const PNP_VIRTUAL_PART = /__virtual__\/[^/]+\/(\d+)\//;

/** All paths are absolute. */
export interface Beside {
  /** Folders that manifests name. */
  projects: string[];
  /** Packages in Yarn's shared cache, which Plug'n'Play reaches by a relative path. */
  archives: string[];
  /** Where the globs to carry start, for those that leave the workspace. */
  carryStarts: string[];
}

interface Project {
  top: string;
  root: string;
  manifests: ManifestText[];
  carry: string[];
}

export async function findBeside({ top, root, manifests, carry }: Project): Promise<Beside> {
  const isOutside = (path: string): boolean => !holds(top, path) && !holds(path, top);
  const ownFolders = ancestorsOf(root).filter((folder) => holds(top, folder));
  const [declared, archives] = await Promise.all([
    localDependencies(root, manifests, ownFolders.slice(1)),
    Promise.all(ownFolders.map(archivesOf)),
  ]);
  const projects = declared.filter(isOutside).map((folder) => enclosingProject(folder, top));
  const starts = carry.map((glob) => resolve(root, fixedPartOf(glob)));
  return {
    projects: [...new Set(await Promise.all(projects))].sort(),
    archives: archives.flat().filter(isOutside),
    carryStarts: starts.filter((start) => !holds(root, start)),
  };
}

export async function isProject(folder: string): Promise<boolean> {
  const found = await Promise.all(PROJECT_MANIFESTS.map((name) => statsOf(join(folder, name))));
  return found.some(Boolean);
}

/** A package may take settings and dependencies from the repository that it is in. */
export async function enclosingProject(folder: string, ownTop: string): Promise<string> {
  if (!(await isProject(folder))) return folder;
  const candidates = ancestorsOf(folder).filter(
    (above) => !holds(above, ownTop) && !holds(above, homedir()) && basename(above) !== '',
  );
  const isTop = async (above: string): Promise<boolean> =>
    (await statsOf(join(above, '.git'))) !== undefined;
  return (await findAsync(candidates, isTop)) ?? folder;
}

async function archivesOf(folder: string): Promise<string[]> {
  const texts = await Promise.all(
    PNP_FILES.map((name) => ifReachable(readFile(join(folder, name), 'utf8'))),
  );
  return [...texts.join('').matchAll(PNP_ARCHIVE)].map(([, location = '']) => {
    const plain = location.replace(PNP_VIRTUAL_PART, (_, up: string) => '../'.repeat(Number(up)));
    return resolve(folder, plain);
  });
}

/** The names of these files, by their folder. */
export function byFolder(files: string[]): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  for (const file of files) {
    const names = folders.get(dirname(file)) ?? new Set();
    folders.set(dirname(file), names.add(basename(file)));
  }
  return folders;
}
