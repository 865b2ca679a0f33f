import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { everyRangeIn, parseManifest, readManifest } from '../commands/manifest';
import { ancestorsOf } from '../folders';
import { isFile, readText } from '../project-files';
import { markOfFiles, newestTimeOf } from './files-mark';
import type { Installs } from './installs';

/** Each package manager rewrites one of these at every install, even of a nested package. */
export const INSTALL_RECORDS = [
  '.package-lock.json',
  '.pnpm/lock.yaml',
  '.yarn-state.yml',
  '.yarn-integrity',
];
const PLUG_AND_PLAY = ['.pnp.cjs', '.pnp.js', '.pnp.data.json'];

const PACKAGE_STORE = /node_modules|\.pnpm/;

/** `packages` are the folders below the root that may have a `node_modules` of their own. */
export async function nodeInstalls(root: string, packages: string[]): Promise<Installs> {
  const folders = ancestorsOf(root).map((folder) => join(folder, 'node_modules'));
  const records = folders.flatMap((folder) => INSTALL_RECORDS.map((name) => join(folder, name)));
  const installedAtMs = newestTimeOf(records);
  const owners = [...new Set([...ancestorsOf(root), ...packages])];
  const [marks, manifest] = await Promise.all([
    Promise.all(owners.map((owner) => marksOf(owner, installedAtMs))),
    readManifest(root, ''),
  ]);
  const names = manifest ? Object.keys(everyRangeIn(manifest)) : [];
  const installed = await Promise.all(names.map((name) => installedVersion(folders, name)));
  const versions: Installs['versions'] = {};
  for (const [index, name] of names.entries()) {
    const version = installed[index];
    if (version) versions[name] = version;
  }
  return { marks: marks.flat(), versions };
}

/** A link is known by its text alone: the snapshot covers what it leads to in the workspace. */
async function marksOf(owner: string, outerInstallMs: number): Promise<string[]> {
  const folder = join(owner, 'node_modules');
  const records = [
    ...INSTALL_RECORDS.map((name) => join(folder, name)),
    ...PLUG_AND_PLAY.map((name) => join(owner, name)),
  ];
  const installedAtMs = newestTimeOf(records) || outerInstallMs;
  const marks = await Promise.all([
    ...records.map(async (record) => (await readText(record)) ?? ''),
    markOfFiles(folder, { installedAtMs }),
    markOfFiles(join(owner, '.yarn/unplugged'), { installedAtMs }),
  ]);
  return marks.filter((mark) => mark !== '');
}

/** The folder's own `node_modules`, then those of the packages above it. They need not exist. */
export async function nodeModulesOf(root: string): Promise<string[]> {
  const above = ancestorsOf(root).slice(1);
  const isPackage = await Promise.all(above.map((folder) => isFile(folder, 'package.json')));
  const owners = [root, ...above.filter((_, index) => isPackage[index])];
  return owners.map((owner) => join(owner, 'node_modules'));
}

/** The version that code in this folder would load. */
export function installedNodeVersion(folder: string, name: string): Promise<string | undefined> {
  const folders = ancestorsOf(folder).map((each) => join(each, 'node_modules'));
  return installedVersion(folders, name);
}

/** The ranges that a package.json has installed from a registry, for its tests too. */
export function nodeRangesIn(text: string): Map<string, string> {
  const { dependencies, devDependencies } = parseManifest(text);
  const declared = Object.entries({ ...dependencies, ...devDependencies });
  return new Map(declared.filter(([, range]) => !/^(workspace|link|file):/.test(range)));
}

/** `undefined` also for a package of the project's own, which is linked in. */
async function installedVersion(folders: string[], name: string): Promise<string | undefined> {
  for (const folder of folders) {
    const version = (await readManifest(folder, name))?.version;
    if (version === undefined) continue;
    const target = await readlink(join(folder, name)).catch(() => undefined);
    const isOwnPackage = target !== undefined && !PACKAGE_STORE.test(target);
    return isOwnPackage ? undefined : version;
  }
  return undefined;
}
