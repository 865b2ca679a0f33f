import { join, relative, resolve, sep } from 'node:path';
import { ancestorsOf, findAsync, isFile, readText } from '../../project';
import type { GoPackage } from './arguments';

export interface GoModule {
  folder: string;
  path: string;
}

const MODULE_DIRECTIVE = /^module\s+"?([^\s"]+)/m;
/** A folder after `use`, or on a line of its own in a `use` block. */
const USED_FOLDER = /^(?:use)?[ \t]+"?(\.[^\s"]*|\w[\w./-]*$)/gm;

async function moduleAround(folder: string): Promise<GoModule | undefined> {
  const top = await findAsync(ancestorsOf(folder), (candidate) => isFile(candidate, 'go.mod'));
  if (top === undefined) return undefined;
  const path = MODULE_DIRECTIVE.exec((await readText(top, 'go.mod')) ?? '')?.[1];
  return path ? { folder: top, path } : undefined;
}

/** The modules that a command in this folder can test, the most specific import path first. */
export async function modulesAround(cwd: string): Promise<GoModule[]> {
  const folders = [cwd, ...(await workspaceFolders(cwd))];
  const modules = await Promise.all(folders.map(moduleAround));
  return modules
    .filter((module) => module !== undefined)
    .sort((a, b) => b.path.length - a.path.length);
}

async function workspaceFolders(cwd: string): Promise<string[]> {
  const top = await findAsync(ancestorsOf(cwd), (folder) => isFile(folder, 'go.work'));
  if (top === undefined) return [];
  const text = (await readText(top, 'go.work')) ?? '';
  return [...text.matchAll(USED_FOLDER)].map(([, folder = '']) => resolve(top, folder));
}

export function folderOfPackage(importPath: string, modules: GoModule[]): string | undefined {
  const module = modules.find(({ path }) => `${importPath}/`.startsWith(`${path}/`));
  return module && join(module.folder, importPath.slice(module.path.length));
}

/** `undefined` for a folder that is in no module. */
export async function packageIn(folder: string): Promise<GoPackage | undefined> {
  const module = await moduleAround(folder);
  if (!module) return undefined;
  const below = relative(module.folder, folder).replaceAll(sep, '/');
  const importPath = below === '' ? module.path : `${module.path}/${below}`;
  return { folder, moduleFolder: module.folder, importPath };
}
