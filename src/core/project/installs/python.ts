import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { findProgram } from '../../process';
import { parseJsonAs } from '../../util/json';
import { ancestorsOf, namesIn } from '../folders';
import { readText } from '../project-files';
import { isPythonProject } from '../python/interpreter';
import { canonicalName } from '../python/requirements';
import { findVirtualEnvironment, packageFolders } from '../python/virtual-environment';
import { markOfFiles, newestTimeOf } from './files-mark';
import type { Installs } from './installs';

/** `name-version.dist-info` */
const METADATA_FOLDER = /^([^-]+)-([^-]+).*\.(?:dist|egg)-info$/;
const VERSION_SEPARATOR = /[\s:]+/;
const originSchema = z.object({ dir_info: z.object({ editable: z.boolean() }) });

export async function pythonInstalls(root: string): Promise<Installs> {
  const environment = await findVirtualEnvironment(root, process.env);
  const prefixes = environment ? [environment] : await sharedPrefixes(root);
  const folders = (await Promise.all(prefixes.map(packageFolders))).flat();
  const found = await Promise.all(folders.map(installsIn));
  // A system's packages can be very many, and are known by their names alone.
  const files = environment ? await Promise.all(folders.map(markOfPackages)) : [];
  // Python imports from the first folder that has a package, so that one is entered last.
  const versions = found.toReversed().flatMap((installs) => Object.entries(installs.versions));
  return {
    marks: [...prefixes, ...files, ...found.flatMap(({ marks }) => marks)],
    versions: Object.fromEntries(versions),
  };
}

async function markOfPackages(folder: string): Promise<string> {
  const records = (await namesIn(folder)).filter((name) => METADATA_FOLDER.test(name));
  const installedAtMs = newestTimeOf(records.map((name) => join(folder, name)));
  return markOfFiles(folder, { installedAtMs });
}

async function installsIn(folder: string): Promise<Installs> {
  const marks = (await namesIn(folder)).filter((name) => name !== '__pycache__');
  const versions = await Promise.all(
    marks.map(async (entry): Promise<[string, string][]> => {
      const [, name, version] = METADATA_FOLDER.exec(entry) ?? [];
      if (!name || !version || (await isEditable(join(folder, entry)))) return [];
      return [[canonicalName(name), version]];
    }),
  );
  return { marks, versions: Object.fromEntries(versions.flat()) };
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
