// The packages that a project uses, where they are installed outside its folder.
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import * as z from 'zod';
import { pathWithin } from '../../util/paths';
import { virtualEnvironmentOfTests } from '../command-environment';
import { ancestorsOf, findAsync, namesIn } from '../folders';
import { isFile, readText } from '../project-files';
import { packageFolders } from '../python/virtual-environment';
import { parseToml } from '../toml';
import { nodeModulesOf } from './node';
import { sharedPrefixes } from './python';

/** `module version`, in a line of its own, after `require`, or at the end of a `replace`. */
const GO_MODULE = /(?<=^|\s)(\w[\w.~/-]*)[ \t]+(v\d[\w.+-]*)[ \t]*(?:\/\/.*)?$/gm;
const cargoLockSchema = z
  .object({ package: z.array(z.object({ name: z.string(), version: z.string() })) })
  .catch({ package: [] });

export interface PackageStore {
  /** A real path. */
  folder: string;
  /** In a store that all projects share: the folders below it that this project names. */
  members?: string[];
}

/** Reads files only, and starts no program. */
export async function storesOutside(root: string, testCommand: string): Promise<PackageStore[]> {
  const candidates = await Promise.all([
    nodeStores(root),
    pythonStores(root, testCommand),
    goStores(root),
    cargoStores(root),
  ]);
  const stores = await Promise.all(candidates.flat().map(ifInstalled));
  const outside = stores.flat().filter(({ folder }) => pathWithin(root, folder) === undefined);
  return [...new Map(outside.map((store) => [store.folder, store])).values()];
}

async function ifInstalled({ folder, members }: PackageStore): Promise<PackageStore[]> {
  const real = await realpath(folder).catch(() => undefined);
  if (real === undefined || members?.length === 0) return [];
  // A repository could hold a link under a store's name, and so open any folder.
  const isDisguised = !members && basename(real) !== basename(folder);
  return isDisguised ? [] : [{ folder: real, members }];
}

async function nodeStores(root: string): Promise<PackageStore[]> {
  return (await nodeModulesOf(root)).map((folder) => ({ folder }));
}

async function pythonStores(root: string, testCommand: string): Promise<PackageStore[]> {
  const environment = await virtualEnvironmentOfTests(root, testCommand);
  const prefixes = environment ? [environment] : await sharedPrefixes(root);
  const folders = await Promise.all(prefixes.map(packageFolders));
  return folders.flat().map((folder) => ({ folder }));
}

async function goStores(root: string): Promise<PackageStore[]> {
  const { GOMODCACHE, GOPATH } = process.env;
  const goPath = GOPATH?.split(delimiter)[0] || join(homedir(), 'go');
  const members = goModuleFolders(await nearestText(root, 'go.mod'));
  return [{ folder: GOMODCACHE || join(goPath, 'pkg/mod'), members }];
}

/** The module cache writes a capital letter as `!` and the small one. */
function goModuleFolders(manifest: string): string[] {
  return [...manifest.matchAll(GO_MODULE)]
    .map(([, module = '', version = '']) => `${module}@${version}`)
    .filter((folder) => !folder.includes('..'))
    .map((folder) => folder.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`));
}

async function cargoStores(root: string): Promise<PackageStore[]> {
  const lock = cargoLockSchema.parse(parseToml(await nearestText(root, 'Cargo.lock')));
  if (lock.package.length === 0) return [];
  const locked = new Set(lock.package.map(({ name, version }) => `${name}-${version}`));
  const sources = join(process.env.CARGO_HOME || join(homedir(), '.cargo'), 'registry/src');
  const registries = (await namesIn(sources)).map((name) => join(sources, name));
  return Promise.all(
    registries.map(async (folder) => ({
      folder,
      members: (await namesIn(folder)).filter((name) => locked.has(name)),
    })),
  );
}

async function nearestText(root: string, name: string): Promise<string> {
  const folder = await findAsync(ancestorsOf(root), (each) => isFile(each, name));
  return (folder && (await readText(folder, name))) ?? '';
}
