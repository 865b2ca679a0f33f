import { lstat, readlink, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ancestorsOf, namesIn } from '../folders';
import { readText } from '../project-files';
import { parseJson } from '../../util/json';
import type { Installs } from './installs';

/** Each package manager rewrites one of these at every install, even of a nested package. */
const INSTALL_RECORDS = [
  '.package-lock.json',
  '.pnpm/lock.yaml',
  '.yarn-state.yml',
  '.yarn-integrity',
];

const PACKAGE_STORE = /node_modules|\.pnpm/;
const LOCAL_RANGE = /^"(workspace|link):/;

const ranges = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z
  .object({
    version: z.string().optional().catch(undefined),
    dependencies: ranges,
    optionalDependencies: ranges,
    peerDependencies: ranges,
    devDependencies: ranges,
  })
  .catch({ dependencies: {}, optionalDependencies: {}, peerDependencies: {}, devDependencies: {} });

async function readManifest(...folder: string[]): Promise<z.infer<typeof manifestSchema>> {
  return manifestSchema.parse(parseJson(await readText(...folder, 'package.json')));
}

export async function nodeInstalls(root: string): Promise<Installs> {
  const folders = ancestorsOf(root).map((folder) => join(folder, 'node_modules'));
  const [marks, manifest] = await Promise.all([
    Promise.all(folders.map(marksOf)),
    readManifest(root),
  ]);
  const names = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
    ...manifest.devDependencies,
  });
  const installed = await Promise.all(names.map((name) => installedVersion(folders, name)));
  const versions: Installs['versions'] = {};
  for (const [index, name] of names.entries()) {
    const version = installed[index];
    if (version) versions[name] = version;
  }
  return { marks: marks.flat(), versions };
}

async function marksOf(folder: string): Promise<string[]> {
  const packages = await packagesIn(folder);
  const marks = await Promise.all([
    ...INSTALL_RECORDS.map(async (name) => (await readText(folder, name)) ?? ''),
    ...packages.map(async (name) => `${name} ${await packageMark(join(folder, name))}`),
  ]);
  return marks.filter((mark) => mark !== '');
}

/** Dot folders are passed over: `.cache` and `.vite` are written by tests. */
async function packagesIn(folder: string): Promise<string[]> {
  const packages = (await namesIn(folder)).map(async (name) => {
    if (name.startsWith('.')) return [];
    if (!name.startsWith('@')) return [name];
    return (await namesIn(folder, name)).map((inner) => `${name}/${inner}`);
  });
  return (await Promise.all(packages)).flat();
}

/** A link is known by its target alone: the snapshot covers what it leads to in the workspace. */
async function packageMark(folder: string): Promise<string> {
  const entry = await lstat(folder).catch(() => undefined);
  if (entry?.isSymbolicLink()) return readlink(folder).catch(() => '');
  const manifest = await stat(join(folder, 'package.json')).catch(() => undefined);
  return `${manifest?.size} ${manifest?.mtimeMs}`;
}

/** `undefined` also for a package of the project's own, which is linked in. */
async function installedVersion(folders: string[], name: string): Promise<string | undefined> {
  for (const folder of folders) {
    const { version } = await readManifest(folder, name);
    if (version === undefined) continue;
    const target = await readlink(join(folder, name)).catch(() => undefined);
    const isOwnPackage = target !== undefined && !PACKAGE_STORE.test(target);
    return isOwnPackage ? undefined : version;
  }
  return undefined;
}

/** The version ranges that a package.json asks for at run time. */
export function nodeDependenciesIn(text: string): Map<string, string> {
  const { dependencies, optionalDependencies } = manifestSchema.parse(parseJson(text));
  const declared = Object.entries({ ...dependencies, ...optionalDependencies }).map(
    ([name, range]) => [name, JSON.stringify(range)] as const,
  );
  return new Map(declared.filter(([, range]) => !LOCAL_RANGE.test(range)));
}
