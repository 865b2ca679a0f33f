import { lstat, readlink, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ancestorsOf, namesIn } from '../folders';
import { readText } from '../project-files';
import { parseJson } from '../../util/json';
import type { Installs } from './installs';

/** Each package manager rewrites one of these at every install, also when only a nested package changed. */
const INSTALL_RECORDS = [
  '.package-lock.json',
  '.pnpm/lock.yaml',
  '.yarn-state.yml',
  '.yarn-integrity',
];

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

const readManifest = async (...folder: string[]): Promise<z.infer<typeof manifestSchema>> =>
  manifestSchema.parse(parseJson(await readText(...folder, 'package.json')));

export async function nodeInstalls(root: string): Promise<Installs> {
  const folders = ancestorsOf(root).map((folder) => join(folder, 'node_modules'));
  const [marks, { dependencies, optionalDependencies, peerDependencies, devDependencies }] =
    await Promise.all([Promise.all(folders.map(marksOf)), readManifest(root)]);
  const names = Object.keys({
    ...dependencies,
    ...optionalDependencies,
    ...peerDependencies,
    ...devDependencies,
  });
  const versions = await Promise.all(
    names.map(async (name) => [name, await installedVersion(folders, name)] as const),
  );
  return {
    marks: marks.flat(),
    versions: Object.fromEntries(
      versions.flatMap(([name, version]) => (version ? [[name, version]] : [])),
    ),
  };
}

/** Dot folders are passed over: `.cache` and `.vite` are written by tests. */
async function marksOf(folder: string): Promise<string[]> {
  const entries = (await namesIn(folder)).filter((name) => !name.startsWith('.'));
  const packages = await Promise.all(
    entries.map(async (name) =>
      name.startsWith('@')
        ? (await namesIn(folder, name)).map((inner) => `${name}/${inner}`)
        : [name],
    ),
  );
  const records = INSTALL_RECORDS.map(async (name) => (await readText(folder, name)) ?? '');
  const marks = await Promise.all([
    ...records,
    ...packages.flat().map(async (name) => `${name} ${await packageMark(join(folder, name))}`),
  ]);
  return marks.filter((mark) => mark !== '');
}

/** A link is known by its target alone: one into the workspace leads to files that the snapshot covers. */
async function packageMark(folder: string): Promise<string> {
  if ((await lstat(folder).catch(() => undefined))?.isSymbolicLink())
    return readlink(folder).catch(() => '');
  const manifest = await stat(join(folder, 'package.json')).catch(() => undefined);
  return `${manifest?.size} ${manifest?.mtimeMs}`;
}

async function installedVersion(folders: string[], name: string): Promise<string | undefined> {
  for (const folder of folders) {
    const { version } = await readManifest(folder, name);
    if (version === undefined) continue;
    const target = await readlink(join(folder, name)).catch(() => undefined);
    return target === undefined || /node_modules|\.pnpm/.test(target) ? version : undefined;
  }
  return undefined;
}

/** The version ranges that a package.json asks for at run time. */
export function nodeDependenciesIn(text: string): Map<string, string> {
  const { dependencies, optionalDependencies } = manifestSchema.parse(parseJson(text));
  const declared = Object.entries({ ...dependencies, ...optionalDependencies }).map(
    ([name, range]) => [name, JSON.stringify(range)] as const,
  );
  return new Map(declared.filter(([, range]) => !/^"(workspace|link):/.test(range)));
}
