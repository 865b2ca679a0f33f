import { findAsync, isFile, namesIn } from '../../project';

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
