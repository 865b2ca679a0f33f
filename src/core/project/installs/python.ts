import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findProgram } from '../../process';
import { ancestorsOf, namesIn } from '../folders';
import { readText } from '../project-files';
import { isPythonProject } from '../python/interpreter';
import { canonicalName } from '../python/requirements';
import { findVirtualEnvironment, packageFolders } from '../python/virtual-environment';
import type { Installs } from './installs';

export async function pythonInstalls(root: string): Promise<Installs> {
  const own = await findVirtualEnvironment(root, process.env);
  const prefixes = own ? [own] : await sharedPrefixes(root);
  const folders = (await Promise.all(prefixes.map(packageFolders))).flat();
  const found = await Promise.all(folders.map(installsIn));
  return {
    marks: [...prefixes, ...found.flatMap(({ marks }) => marks)],
    versions: Object.fromEntries(
      found.reverse().flatMap(({ versions }) => Object.entries(versions)),
    ),
  };
}

async function installsIn(folder: string): Promise<Installs> {
  const marks = (await namesIn(folder)).filter((name) => name !== '__pycache__');
  const versions = await Promise.all(
    marks.map(async (entry): Promise<[string, string][]> => {
      const [, name, version] = /^([^-]+)-([^-]+).*\.(?:dist|egg)-info$/.exec(entry) ?? [];
      if (!name || !version) return [];
      // An editable install is the project's own source, not a dependency.
      return /"editable":\s*true/.test((await readText(folder, entry, 'direct_url.json')) ?? '')
        ? []
        : [[canonicalName(name), version]];
    }),
  );
  return { marks, versions: Object.fromEntries(versions.flat()) };
}

/** Where the interpreter on PATH keeps its packages, for a Python project that has no environment of its own. */
async function sharedPrefixes(root: string): Promise<string[]> {
  const program = (await isPythonProject(root))
    ? ((await findProgram('python3')) ?? (await findProgram('python')))
    : undefined;
  if (program === undefined) return [];
  const user = join(homedir(), '.local');
  const prefix =
    process.platform === 'win32' && basename(dirname(program)) !== 'Scripts'
      ? dirname(program)
      : dirname(dirname(program));
  if (await readText(prefix, 'pyvenv.cfg')) return [prefix];
  if (basename(dirname(program)) === 'shims') return [user, ...(await pyenvPrefixes(root, prefix))];
  return [
    user,
    ...(prefix === '/usr' ? ['/usr/local'] : []),
    prefix,
    dirname(dirname(await realpath(program).catch(() => program))),
  ];
}

async function pyenvPrefixes(root: string, pyenv: string): Promise<string[]> {
  const files = [
    ...ancestorsOf(root).map((folder) => join(folder, '.python-version')),
    join(pyenv, 'version'),
  ];
  const chosen =
    process.env.PYENV_VERSION ??
    (await Promise.all(files.map((file) => readText(file)))).find(Boolean) ??
    '';
  const wanted = chosen.split(/[\s:]+/).filter(Boolean);
  const installed = await namesIn(pyenv, 'versions');
  return installed
    .filter((name) => wanted.some((version) => `${name}.`.startsWith(`${version}.`)))
    .map((name) => join(pyenv, 'versions', name));
}
