import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { findProgram } from '../../process';
import { parseJsonAs } from '../../util/json';
import { pathWithin } from '../../util/paths';
import { ancestorsOf, namesIn } from '../folders';
import { readText } from '../project-files';
import { isPythonProject } from '../python/interpreter';
import { canonicalName } from '../python/requirements';
import { findVirtualEnvironment, packageFolders } from '../python/virtual-environment';
import { markOfFiles, newestTimeOf } from './files-mark';
import type { InstalledPackage, Installs } from './installs';

/** `name-version.dist-info` */
const METADATA_FOLDER = /^([^-]+)-([^-]+).*\.(?:dist|egg)-info$/;
const VERSION_SEPARATOR = /[\s:]+/;
const originSchema = z.object({ dir_info: z.object({ editable: z.boolean() }) });

export async function pythonInstalls(root: string): Promise<Installs> {
  const environment = await findVirtualEnvironment(root, process.env);
  const prefixes = environment ? [environment] : await sharedPrefixes(root);
  const folders = await packageFoldersOf(prefixes);
  // A system's packages can be very many, and are known by their names alone.
  const files = environment ? await Promise.all(folders.map(markOfPackages)) : [];
  const versions: Installs['versions'] = {};
  for (const [name, { version, isOwn }] of await packagesIn(folders)) {
    if (version && !isOwn) versions[name] = version;
  }
  return { marks: [...prefixes, ...files, ...(await entriesOf(folders))], versions };
}

/** The prefixes, and the names of all that is installed in them. */
export async function pythonPackageNames(root: string): Promise<string[]> {
  const environment = await findVirtualEnvironment(root, process.env);
  const prefixes = environment ? [environment] : await sharedPrefixes(root);
  return [...prefixes, ...(await entriesOf(await packageFoldersOf(prefixes)))];
}

/** For folders below the root with virtual environments of their own, by their packages' names. */
export async function nestedPythonMarks(root: string, projects: string[]): Promise<string[]> {
  const found = await Promise.all(
    [root, ...projects].map((folder) => findVirtualEnvironment(folder, process.env)),
  );
  const [ofRoot] = found;
  const nested = [...new Set(found)].filter((each) => each !== undefined);
  return entriesOf(await packageFoldersOf(nested.filter((each) => each !== ofRoot)));
}

/** By name, those of the nearest virtual environment from this folder up to the root. */
export async function installedPythonPackages(
  root: string,
  folder: string,
): Promise<Map<string, InstalledPackage>> {
  for (const project of ancestorsOf(folder)) {
    if (pathWithin(root, project) === undefined) break;
    const environment = await findVirtualEnvironment(project, process.env);
    if (environment) return packagesIn(await packageFolders(environment));
  }
  return packagesIn(await packageFoldersOf(await sharedPrefixes(root)));
}

async function packageFoldersOf(prefixes: string[]): Promise<string[]> {
  return (await Promise.all(prefixes.map(packageFolders))).flat();
}

async function entriesOf(folders: string[]): Promise<string[]> {
  const names = await Promise.all(folders.map((folder) => namesIn(folder)));
  return names.flat().filter((name) => name !== '__pycache__');
}

async function markOfPackages(folder: string): Promise<string> {
  const records = (await namesIn(folder)).filter((name) => METADATA_FOLDER.test(name));
  const installedAtMs = newestTimeOf(records.map((name) => join(folder, name)));
  return markOfFiles(folder, { installedAtMs });
}

async function packagesIn(folders: string[]): Promise<Map<string, InstalledPackage>> {
  const packages = new Map<string, InstalledPackage>();
  // Python imports from the first folder that has a package, so that one is entered last.
  for (const folder of folders.toReversed()) {
    const records = (await namesIn(folder)).filter((entry) => METADATA_FOLDER.test(entry));
    const areEditable = await Promise.all(records.map((entry) => isEditable(join(folder, entry))));
    for (const [index, record] of records.entries()) {
      const [, name = '', version] = METADATA_FOLDER.exec(record) ?? [];
      packages.set(canonicalName(name), { version, isOwn: areEditable[index] === true });
    }
  }
  return packages;
}

/** An editable install is the project's own source, not a dependency. */
async function isEditable(metadataFolder: string): Promise<boolean> {
  const origin = parseJsonAs(originSchema, await readText(metadataFolder, 'direct_url.json'));
  return origin?.dir_info.editable ?? false;
}

/** Where the interpreter on PATH keeps its packages, for a project with no environment. */
export async function sharedPrefixes(root: string): Promise<string[]> {
  if (!(await isPythonProject(root))) return [];
  const program = (await findProgram('python3')) ?? (await findProgram('python'));
  if (program === undefined) return [];

  const folder = dirname(program);
  const standsInPrefix = process.platform === 'win32' && basename(folder) !== 'Scripts';
  const prefix = standsInPrefix ? folder : dirname(folder);
  if (await readText(prefix, 'pyvenv.cfg')) return [prefix];

  const user = join(homedir(), '.local');
  if (basename(folder) === 'shims') return [user, ...(await pyenvPrefixes(root, prefix))];
  const system = prefix === '/usr' ? ['/usr/local', prefix] : [prefix];
  const realProgram = await realpath(program).catch(() => program);
  return [user, ...system, dirname(dirname(realProgram))];
}

async function pyenvPrefixes(root: string, pyenv: string): Promise<string[]> {
  const files = [
    ...ancestorsOf(root).map((folder) => join(folder, '.python-version')),
    join(pyenv, 'version'),
  ];
  const texts = await Promise.all(files.map((file) => readText(file)));
  const chosen = process.env.PYENV_VERSION ?? texts.find(Boolean) ?? '';
  const wanted = chosen.split(VERSION_SEPARATOR).filter(Boolean);
  const installed = await namesIn(pyenv, 'versions');
  return installed
    .filter((name) => wanted.some((version) => `${name}.`.startsWith(`${version}.`)))
    .map((name) => join(pyenv, 'versions', name));
}
