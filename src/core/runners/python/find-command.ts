import { findProgram } from '../../process';
import { findAsync, namesIn } from '../../project/folders';
import { isFile } from '../../project/project-files';
import { findVirtualEnvironment } from '../../project/python/virtual-environment';

/** How this project starts Python. Its virtual environment is put on PATH for a run, so the command need not name it. */
export async function pythonOf(root: string): Promise<string> {
  if (await findVirtualEnvironment(root, process.env)) return 'python';
  if ((await isFile(root, 'uv.lock')) && (await findProgram('uv'))) return 'uv run python';
  return process.platform === 'win32' ? 'python' : 'python3';
}

/** Test files in the usual places, two folders deep at most. */
export async function pythonTestFiles(root: string): Promise<string[]> {
  const within = async (folder: string): Promise<string[]> =>
    (await namesIn(root, folder))
      .filter((name) => !name.startsWith('.'))
      .map((name) => `${folder}/${name}`);
  const top = (await namesIn(root)).filter((name) => !/^(\.|node_modules$|venv$|env$)/.test(name));
  const second = (await Promise.all(top.filter((name) => !name.includes('.')).map(within))).flat();
  const third = (
    await Promise.all(second.filter((path) => /(^|\/)tests?(\/\w+)?$/.test(path)).map(within))
  ).flat();
  return [...top, ...second, ...third].filter((path) =>
    /(^|\/)(test(s|_\w*)?|\w+_test|conftest)\.py$/.test(path),
  );
}

export function firstExisting(root: string, paths: string[]): Promise<string | undefined> {
  return findAsync(paths, (path) => isFile(root, path));
}
