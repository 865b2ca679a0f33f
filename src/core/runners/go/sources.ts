import { dirname, join, relative, resolve, sep } from 'node:path';
import { literalPattern } from '../../util/patterns';
import type { TestSelection } from '../../domain/tests';
import { ancestorsOf, filesBelow, findAsync, holdsOwnFiles, namesIn } from '../../project/folders';
import { isFile, readText } from '../../project/project-files';
import type { RunnerRequest } from '../runner';
import type { GoPackage, GoPlan } from './arguments';

const TEST_FUNCTION = /^func ((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\(/gmu;
/** A method of a suite, which a function in some other file starts. */
const TEST_METHOD = /^func \([^)\n]*\) (Test[\p{L}\p{N}_]*)\(/gmu;

export interface Declaration {
  /** Absolute. */
  file: string;
  line: number;
}

interface Module {
  folder: string;
  path: string;
}

async function moduleAt(folder: string): Promise<Module | undefined> {
  const top = await findAsync(ancestorsOf(folder), (candidate) => isFile(candidate, 'go.mod'));
  const path = top && /^module\s+"?([^\s"]+)/m.exec((await readText(top, 'go.mod')) ?? '')?.[1];
  return top && path ? { folder: top, path } : undefined;
}

/** The modules that a command in this folder can test, the most specific import path first. */
export async function modulesAround(cwd: string): Promise<Module[]> {
  const workspace = await findAsync(ancestorsOf(cwd), (folder) => isFile(folder, 'go.work'));
  const uses = workspace
    ? [
        ...((await readText(workspace, 'go.work')) ?? '').matchAll(
          /^(?:use)?[ \t]+"?(\.[^\s"]*|\w[\w./-]*$)/gm,
        ),
      ]
    : [];
  const modules = await Promise.all(
    [cwd, ...uses.map((use) => resolve(workspace ?? '', use[1] ?? ''))].map(moduleAt),
  );
  return modules
    .filter((module) => module !== undefined)
    .sort((a, b) => b.path.length - a.path.length);
}

export function folderOfPackage(importPath: string, modules: Module[]): string | undefined {
  const module = modules.find(({ path }) => `${importPath}/`.startsWith(`${path}/`));
  return module && join(module.folder, importPath.slice(module.path.length));
}

/** Go names no file for a test, so the package's test files are read. A suite's method is listed as `/TestName`. */
export async function declarationsIn(folder: string): Promise<Map<string, Declaration>> {
  const found = new Map<string, Declaration>();
  for (const file of (await namesIn(folder))
    .filter((name) => name.endsWith('_test.go'))
    .map((name) => join(folder, name))) {
    ((await readText(file)) ?? '').split('\n').forEach((text, index) => {
      const name = text.startsWith('func')
        ? (namesBy(TEST_FUNCTION, text)[0] ??
          namesBy(TEST_METHOD, text).map((method) => `/${method}`)[0])
        : undefined;
      if (name && !found.has(name)) found.set(name, { file, line: index + 1 });
    });
  }
  return found;
}

function namesBy(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? '');
}

export async function planGoRun({ root, only, filter }: RunnerRequest): Promise<GoPlan> {
  if (only) return planSelection(root, only);
  if (!filter) return {};
  if (/_test\b|\.go$/.test(filter))
    return planSelection(root, {
      files: (await filesBelow(root, holdsOwnFiles)).filter((file) => file.includes(filter)),
    });
  return {
    run: filter
      .split('/')
      .map((part) => `(?i)${literalPattern(part).replace(/\s/g, '_')}`)
      .join('/'),
  };
}

async function planSelection(root: string, { files, names }: TestSelection): Promise<GoPlan> {
  const packages = new Map<string, GoPackage>();
  const functions: string[] = [];
  let needsWholePackage = false;
  for (const file of files
    .filter((name) => name.endsWith('_test.go'))
    .map((name) => join(root, name))) {
    const folder = dirname(file);
    const [text, module] = await Promise.all([readText(file), moduleAt(folder)]);
    if (text === undefined) continue;
    if (!module) return {};
    packages.set(folder, {
      folder,
      moduleFolder: module.folder,
      importPath: [module.path, ...relative(module.folder, folder).split(sep)]
        .filter(Boolean)
        .join('/'),
    });
    const declared = namesBy(TEST_FUNCTION, text).filter((name) => name !== 'TestMain');
    functions.push(...declared);
    needsWholePackage ||= declared.length === 0 || namesBy(TEST_METHOD, text).length > 0;
  }
  const wanted = [
    ...new Set(
      names?.map((name) => name.split('/')[0] ?? '') ?? (needsWholePackage ? [] : functions),
    ),
  ].filter((name) => /^[\p{L}\p{N}_]+$/u.test(name));
  return {
    packages: [...packages.values()],
    ...(wanted.length > 0 && { run: `^(${wanted.join('|')})$` }),
  };
}
