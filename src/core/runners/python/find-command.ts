import { posix } from 'node:path';
import { findAsync, isFile, namesIn } from '../../project';

const NOT_OWN_FOLDERS = ['node_modules', 'venv', 'env'];
const TEST_FOLDER = /(^|\/)tests?(\/\w+)?$/;
const TEST_FILE = /(^|\/)(test(s|_\w*)?|\w+_test|conftest)\.py$/;

/** Test files in the usual places, two folders deep at most. */
export async function pythonTestFiles(root: string): Promise<string[]> {
  const top = (await pathsIn(root, [''])).filter((name) => !NOT_OWN_FOLDERS.includes(name));
  const topFolders = top.filter((name) => !name.includes('.'));
  const second = await pathsIn(root, topFolders);
  const testFolders = second.filter((path) => TEST_FOLDER.test(path));
  const third = await pathsIn(root, testFolders);
  return [...top, ...second, ...third].filter((path) => TEST_FILE.test(path));
}

/** What these folders hold, without hidden names. */
async function pathsIn(root: string, folders: string[]): Promise<string[]> {
  const paths = folders.map(async (folder) => {
    const names = await namesIn(root, folder);
    return names.filter((name) => !name.startsWith('.')).map((name) => posix.join(folder, name));
  });
  return (await Promise.all(paths)).flat();
}

export function firstExisting(root: string, paths: string[]): Promise<string | undefined> {
  return findAsync(paths, (path) => isFile(root, path));
}
