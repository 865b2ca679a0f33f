import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Invocation } from '../commands/invocation';
import { ancestorsOf, findAsync, namesIn } from '../folders';
import { isFile } from '../project-files';

type Variables = Record<string, string | undefined>;

const WINDOWS = process.platform === 'win32';

const USUAL_NAMES = ['.venv', 'venv', 'env', '.env'];
const VERSION_FOLDER = /^(python|pypy)\d/;

/**
 * The project's own: in its folder, where Poetry or Pipenv keep it, or at the top of the uv
 * workspace that it is a member of.
 */
export async function findVirtualEnvironment(
  project: string,
  env: Variables,
): Promise<string | undefined> {
  const chosen = env.UV_PROJECT_ENVIRONMENT;
  const names = chosen ? [chosen, ...USUAL_NAMES] : USUAL_NAMES;
  const candidates = names.map((name) => resolve(project, name));
  candidates.push(...(await managedEnvironments(project, env)));
  const uvWorkspace = await findAsync(ancestorsOf(project), (folder) => isFile(folder, 'uv.lock'));
  if (uvWorkspace) candidates.push(join(uvWorkspace, '.venv'));
  return findAsync(candidates, (folder) => isFile(folder, 'pyvenv.cfg'));
}

/** That of the first folder in which one of these programs works, or else the root's. */
export async function virtualEnvironmentFor(
  root: string,
  invocations: readonly Invocation[],
  env: Variables,
): Promise<string | undefined> {
  for (const folder of new Set([...invocations.map((invocation) => invocation.folder), ''])) {
    const found = await findVirtualEnvironment(join(root, folder), env);
    if (found) return found;
  }
  return undefined;
}

/** Poetry and Pipenv name one by a hash of the project's path, so they miss it from a copy. */
async function managedEnvironments(project: string, env: Variables): Promise<string[]> {
  const poetryHash = hashOf(WINDOWS ? project.toLowerCase() : project);
  const pipenvHash = hashOf(join(project, 'Pipfile'));
  return [
    ...(await pathsContaining(poetryFolder(env), `-${poetryHash}-py`)),
    ...(await pathsContaining(pipenvFolder(env), `-${pipenvHash}`)),
  ];
}

function hashOf(path: string): string {
  return createHash('sha256').update(path).digest('base64url').slice(0, 8);
}

async function pathsContaining(folder: string, text: string): Promise<string[]> {
  const names = await namesIn(folder);
  return names.filter((name) => name.includes(text)).map((name) => join(folder, name));
}

function pipenvFolder(env: Variables): string {
  if (env.WORKON_HOME !== undefined) return env.WORKON_HOME;
  if (WINDOWS) return join(homedir(), '.virtualenvs');
  return join(env.XDG_DATA_HOME ?? join(homedir(), '.local/share'), 'virtualenvs');
}

function poetryFolder(env: Variables): string {
  return env.POETRY_VIRTUALENVS_PATH ?? join(poetryCache(env), 'virtualenvs');
}

function poetryCache(env: Variables): string {
  if (env.POETRY_CACHE_DIR !== undefined) return env.POETRY_CACHE_DIR;
  if (WINDOWS) return join(env.LOCALAPPDATA ?? homedir(), 'pypoetry/Cache');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches/pypoetry');
  return join(env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'pypoetry');
}

export function programsFolder(environment: string): string {
  return join(environment, WINDOWS ? 'Scripts' : 'bin');
}

/** The package folders below an environment or an interpreter's prefix. */
export async function packageFolders(prefix: string): Promise<string[]> {
  if (WINDOWS) return [join(prefix, 'Lib/site-packages')];
  const versions = (await namesIn(prefix, 'lib')).filter((name) => VERSION_FOLDER.test(name));
  return versions.flatMap((version) =>
    ['site-packages', 'dist-packages'].map((name) => join(prefix, 'lib', version, name)),
  );
}
