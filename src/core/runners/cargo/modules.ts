import { basename, dirname, join, resolve } from 'node:path';
import { findAsync, isFile, readText } from '../../project';
import { type RustModule, rustModules } from '../../syntax/rust-modules';

/** The file of each module that has one, by its path: `a::b`, and '' for the crate's root. */
export type ModuleFiles = Map<string, string>;

/** Where a module is declared. */
interface Scope {
  file: string;
  path: string[];
  /** Holds the files of the modules that are declared here. */
  folder: string;
  /** What a `#[path]` attribute is relative to. */
  pathBase: string;
}

const MAX_DEPTH = 32;
/** Most files declare no module with a file of its own, and need not be parsed. */
const MAY_DECLARE_FILE = /\bmod\s+[^\s;{]+\s*;/;

/** A module that cannot be traced is left out. */
export async function moduleFilesOf(crateRoot: string): Promise<ModuleFiles> {
  const files: ModuleFiles = new Map();

  async function visitFile(file: string, path: string[], ownsFolder: boolean): Promise<void> {
    files.set(path.join('::'), file);
    const text = (await readText(file)) ?? '';
    if (path.length >= MAX_DEPTH || !MAY_DECLARE_FILE.test(text)) return;
    const folder = ownsFolder ? dirname(file) : join(dirname(file), basename(file, '.rs'));
    const scope = { file, path, folder, pathBase: dirname(file) };
    for (const module of await rustModules(text)) await visitModule(module, scope);
  }

  async function visitModule(module: RustModule, scope: Scope): Promise<void> {
    const path = [...scope.path, module.name];
    const stem = join(scope.folder, module.name.replace('r#', ''));
    if (module.inner) {
      const inside = { file: scope.file, path, folder: stem, pathBase: stem };
      for (const inner of module.inner) await visitModule(inner, inside);
      return;
    }
    const candidates = module.path
      ? [resolve(scope.pathBase, module.path)]
      : [`${stem}.rs`, join(stem, 'mod.rs')];
    const file = await findAsync(candidates, isFile);
    if (file === undefined || file === scope.file) return;
    const ownsFolder = module.path !== undefined || basename(file) === 'mod.rs';
    await visitFile(file, path, ownsFolder);
  }

  await visitFile(crateRoot, [], true);
  return files;
}

/** The file of the innermost module on the way to this test. */
export function fileOfTest(files: ModuleFiles, name: string): string | undefined {
  const path = name.split('::', MAX_DEPTH + 1).slice(0, -1);
  while (path.length > 0 && !files.has(path.join('::'))) path.pop();
  return files.get(path.join('::'));
}
