import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ancestorsOf, findAsync, namesIn } from '../folders';
import { isFile } from '../project-files';

type Variables = Record<string, string | undefined>;

const WINDOWS = process.platform === 'win32';

/** The project's own: in its folder, where Poetry or Pipenv keep it, or at the top of the uv workspace that it is a member of. */
export async function findVirtualEnvironment(
  project: string,
  env: Variables,
): Promise<string | undefined> {
  const inProject = [env.UV_PROJECT_ENVIRONMENT, '.venv', 'venv', 'env', '.env'].flatMap((name) =>
    name ? [resolve(project, name)] : [],
  );
  const uvWorkspace = await findAsync(ancestorsOf(project), (folder) => isFile(folder, 'uv.lock'));
  const candidates = [
    ...inProject,
    ...(await managedEnvironments(project, env)),
    ...(uvWorkspace ? [join(uvWorkspace, '.venv')] : []),
  ];
  return findAsync(candidates, (folder) => isFile(folder, 'pyvenv.cfg'));
}

/** Both tools name an environment after a hash of the project's path, which is why neither finds it from a copy. */
async function managedEnvironments(project: string, env: Variables): Promise<string[]> {
  const hashOf = (path: string): string =>
    createHash('sha256').update(path).digest('base64url').slice(0, 8);
  const poetry =
    env.POETRY_VIRTUALENVS_PATH ?? join(env.POETRY_CACHE_DIR ?? poetryCache(env), 'virtualenvs');
  const pipenv =
    env.WORKON_HOME ??
    (WINDOWS
      ? join(homedir(), '.virtualenvs')
      : join(env.XDG_DATA_HOME ?? join(homedir(), '.local/share'), 'virtualenvs'));
  const matching = async (folder: string, mark: string): Promise<string[]> =>
    (await namesIn(folder)).filter((name) => name.includes(mark)).map((name) => join(folder, name));
  return [
    ...(await matching(poetry, `-${hashOf(WINDOWS ? project.toLowerCase() : project)}-py`)),
    ...(await matching(pipenv, `-${hashOf(join(project, 'Pipfile'))}`)),
  ];
}

function poetryCache(env: Variables): string {
  if (WINDOWS) return join(env.LOCALAPPDATA ?? homedir(), 'pypoetry/Cache');
  return join(
    process.platform === 'darwin'
      ? join(homedir(), 'Library/Caches')
      : (env.XDG_CACHE_HOME ?? join(homedir(), '.cache')),
    'pypoetry',
  );
}

export function programsFolder(environment: string): string {
  return join(environment, WINDOWS ? 'Scripts' : 'bin');
}

/** The package folders below an environment or an interpreter's prefix. */
export async function packageFolders(prefix: string): Promise<string[]> {
  if (WINDOWS) return [join(prefix, 'Lib/site-packages')];
  const versions = (await namesIn(prefix, 'lib')).filter((name) => /^(python|pypy)\d/.test(name));
  return versions.flatMap((version) =>
    ['site-packages', 'dist-packages'].map((name) => join(prefix, 'lib', version, name)),
  );
}
