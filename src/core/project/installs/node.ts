import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { everyRangeIn, readManifest } from '../commands/manifest';
import { ancestorsOf } from '../folders';
import { isFile, readText } from '../project-files';
import { markOfFiles, newestTimeOf } from './files-mark';
import type { InstalledPackage, Installs } from './installs';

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
  const installed = await Promise.all(names.map((name) => installedNodePackage(root, name)));
  const versions: Installs['versions'] = {};
  for (const [index, name] of names.entries()) {
    const { version, isOwn } = installed[index] ?? {};
    if (version && !isOwn) versions[name] = version;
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

/** The package that code in this folder would load. */
export async function installedNodePackage(
  folder: string,
  name: string,
): Promise<InstalledPackage | undefined> {
  for (const owner of ancestorsOf(folder)) {
    const place = join(owner, 'node_modules', name);
    const manifest = await readManifest(place, '');
    if (!manifest) continue;
    const target = await readlink(place).catch(() => undefined);
    const isOwn = target !== undefined && !PACKAGE_STORE.test(target);
    return { version: manifest.version, isOwn };
  }
  return undefined;
}
