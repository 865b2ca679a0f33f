// The one way in which a tool looks outside the workspace: into the packages that the project uses.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '../domain/errors';
import type { RunContext } from '../evidence';
import { type PackageStore, storesOutside } from '../project';
import { pathWithin } from '../util/paths';
import { listed } from '../util/wording';
import { InstalledFolder } from '../workspace';

const LISTED_PACKAGES = 10;
/** At the end of the folder of a Go module or a crate. */
const VERSION = /(@v|-)\d+\.\d+\.\d+[^/\\]*$/;

export interface Installed {
  files: InstalledFolder;
  /** Real and absolute, with forward slashes. */
  path: string;
}

/** `undefined` for a path that is the workspace's to find, or to refuse. */
export async function installedAt(run: RunContext, given: string): Promise<Installed | undefined> {
  const { workspace, log, host } = run;
  const absolute = resolve(workspace.root, given);
  const real = await realPathOf(absolute);
  const inWorkspace = pathWithin(workspace.root, real ?? absolute);
  const mayBeHoisted = real === undefined && inWorkspace?.startsWith('node_modules/') === true;
  if (inWorkspace !== undefined && !mayBeHoisted) return undefined;

  const stores = await storesOutside(workspace.root, log.state.options.testCommand ?? '');
  const path = mayBeHoisted ? await hoisted(stores, inWorkspace) : (real ?? absolute);
  if (path === undefined) return undefined;
  const store = stores.find(({ folder }) => pathWithin(folder, path) !== undefined);
  if (!store && mayBeHoisted) {
    throw new Refusal(
      `${given} is a link to a folder outside the workspace, not an installed package.`,
      'Do without it, or ask the user.',
    );
  }
  if (!store) return undefined;

  const folders = store.members?.map((member) => join(store.folder, member)) ?? [store.folder];
  const folder = folders.find((each) => pathWithin(each, path) !== undefined);
  if (folder === undefined) {
    const meant = withVersion(path, folders);
    if (meant === undefined) throw notUsed(given, store);
    return installedAt(run, meant);
  }
  if (!mayBeHoisted && real === undefined) {
    throw new Refusal(`${given} was not found.`, `Look for it with list_files in ${folder}.`);
  }
  return { files: new InstalledFolder(folder, host.appRoot), path: path.replaceAll(sep, '/') };
}

/** Where Node would find `node_modules/x`, since the workspace has none. */
async function hoisted(stores: PackageStore[], path: string): Promise<string | undefined> {
  const above = stores.filter(({ folder }) => basename(folder) === 'node_modules');
  const found = await Promise.all(
    above.map(({ folder }) => realPathOf(join(dirname(folder), path))),
  );
  return found.find((each) => each !== undefined);
}

/** For a path that names a package without its version, if the project uses only one. */
function withVersion(path: string, folders: string[]): string | undefined {
  const paths = folders.flatMap((folder) => {
    const rest = pathWithin(folder.replace(VERSION, ''), path);
    return rest === undefined ? [] : [join(folder, rest)];
  });
  return paths.length === 1 ? paths[0] : undefined;
}

/** Those whose names stand in the path come first, as it may only have the version wrong. */
function notUsed(given: string, { folder, members = [] }: PackageStore): Refusal {
  const isMeant = (member: string): boolean => given.includes(member.replace(VERSION, ''));
  const sorted = members.toSorted((one, other) => Number(isMeant(other)) - Number(isMeant(one)));
  return new Refusal(
    `${given} is not within a package that the project uses.`,
    `Name one of these, below ${folder}: ${listed(sorted, LISTED_PACKAGES)}`,
  );
}

function realPathOf(path: string): Promise<string | undefined> {
  return realpath(path).catch(() => undefined);
}
