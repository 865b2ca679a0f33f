// The facts that a newcomer to a project would look up first.
import { realpath } from 'node:fs/promises';
import { basename, posix } from 'node:path';
import { findProgram } from '../process';
import { pathWithin } from '../util/paths';
import { virtualEnvironmentOfTests } from './command-environment';
import { readManifest } from './commands/manifest';
import { packageManagerOf } from './commands/package-manager';
import { holdsOwnFiles } from './folders';
import { storesOutside } from './installs/outside';
import { readText } from './project-files';
import { isPythonProject } from './python/interpreter';
import { packageFolders } from './python/virtual-environment';
import { isTestPath } from './roles';

const MANIFEST =
  /\/(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?)$/;
const MOST_MANIFESTS_READ = 60;
/** `venv` writes the first, and uv and virtualenv the second. */
const PYTHON_VERSION = /^version(?:_info)? *= *(\d+\.\d+)/m;
const MAKE_TARGET = /^[a-z][\w-]*(?=:(?!=))/gm;

export interface OutlinedPackage {
  folder: string;
  /** From its package.json. */
  name?: string;
}

export interface Scripts {
  /** What goes before a name, such as `npm run`. */
  launcher: string;
  names: string[];
}

export interface Outline {
  files: string[];
  /** Those below the root, the shallowest first. */
  packages: OutlinedPackage[];
  scripts: Scripts[];
  /** A phrase for each. */
  interpreters: string[];
  /** The folders outside the project in which its dependencies are installed. */
  stores: string[];
}

/** Reads files only, and starts no program. */
export async function readOutline(
  root: string,
  files: string[],
  testCommand: string,
): Promise<Outline> {
  const [packages, scripts, node, python, stores] = await Promise.all([
    packagesAmong(root, files),
    scriptsOf(root),
    files.includes('package.json') ? describeNode() : [],
    describePython(root, testCommand),
    storesOutside(root, testCommand),
  ]);
  return {
    files,
    packages,
    scripts,
    interpreters: [...node, ...python],
    stores: stores.map(({ folder }) => folder),
  };
}

function packagesAmong(root: string, files: string[]): Promise<OutlinedPackage[]> {
  const manifests = files.filter((path) => MANIFEST.test(path) && !isTestPath(path));
  const folders = [...new Set(manifests.map((path) => posix.dirname(path)))]
    .filter((folder) => folder.split('/').every(holdsOwnFiles))
    .sort((one, other) => one.split('/').length - other.split('/').length);
  return Promise.all(
    folders.map(async (folder, index) => {
      const manifest = index < MOST_MANIFESTS_READ ? await readManifest(root, folder) : undefined;
      return { folder, name: manifest?.name || undefined };
    }),
  );
}

async function scriptsOf(root: string): Promise<Scripts[]> {
  const scripts: Scripts[] = [];
  const names = Object.keys((await readManifest(root, ''))?.scripts ?? {});
  if (names.length > 0) scripts.push({ launcher: `${await packageManagerOf(root)} run`, names });
  const targets = (await readText(root, 'Makefile'))?.match(MAKE_TARGET);
  if (targets) scripts.push({ launcher: 'make', names: [...new Set(targets)] });
  return scripts;
}

async function describeNode(): Promise<string[]> {
  const program = await findProgram('node');
  if (!program) return [];
  const isOurs = (await realpath(program).catch(() => program)) === process.execPath;
  return [isOurs ? `node (${process.version})` : `node (${program})`];
}

async function describePython(root: string, testCommand: string): Promise<string[]> {
  const environment = await virtualEnvironmentOfTests(root, testCommand);
  if (!environment) return (await isPythonProject(root)) ? describeSystemPython() : [];

  const version = PYTHON_VERSION.exec((await readText(environment, 'pyvenv.cfg')) ?? '')?.[1];
  const [packages = environment] = await packageFolders(environment);
  const place = pathWithin(root, packages);
  const where = place === undefined ? '' : `, with its packages in ${place}`;
  return [`python (${version ?? 'a'} virtual environment, active${where})`];
}

async function describeSystemPython(): Promise<string[]> {
  for (const name of ['python3', 'python']) {
    const program = await findProgram(name);
    if (!program) continue;
    const real = basename(await realpath(program).catch(() => program));
    return [`${name} (${real}, no virtual environment)`];
  }
  return [];
}
