import { basename, dirname, join, resolve } from 'node:path';
import { findAsync } from '../../project/folders';
import { isFile, readText } from '../../project/project-files';
import { parseRust, type RustItem } from '../../syntax/rust-syntax';

/** The file of each module that has one, by its path: `a::b`, and the empty path for the crate's root. */
export type ModuleFiles = Map<string, string>;

const MAX_DEPTH = 32;

export async function moduleFilesOf(crateRoot: string): Promise<ModuleFiles> {
  const files: ModuleFiles = new Map();

  async function visitFile(file: string, path: string[], ownsFolder: boolean): Promise<void> {
    files.set(path.join('::'), file);
    const text = (await readText(file)) ?? '';
    if (path.length >= MAX_DEPTH || !/\bmod\s+[\w#]+\s*;/.test(text)) return;
    const folder = ownsFolder ? dirname(file) : join(dirname(file), basename(file, '.rs'));
    await visitItems(parseRust(text).items, { text, file, path, folder, pathBase: dirname(file) });
  }

  async function visitItems(
    items: RustItem[],
    scope: { text: string; file: string; path: string[]; folder: string; pathBase: string },
  ): Promise<void> {
    for (const { key, body, start, codeStart } of items) {
      const name = /^mod (\S+)/.exec(key)?.[1];
      // Macros such as cfg_if! wrap ordinary module declarations.
      if (name === undefined && body && /!|^if$/.test(key.split(' ')[0] ?? ''))
        await visitItems(body.items, scope);
      if (name === undefined) continue;
      const path = [...scope.path, name];
      const inner = join(scope.folder, name.replace('r#', ''));
      const given = /#\[path\s*=\s*"([^"]+)"/.exec(scope.text.slice(start, codeStart))?.[1];
      const file = body
        ? undefined
        : await findAsync(
            given ? [resolve(scope.pathBase, given)] : [`${inner}.rs`, join(inner, 'mod.rs')],
            isFile,
          );
      if (body) await visitItems(body.items, { ...scope, path, folder: inner, pathBase: inner });
      else if (file && file !== scope.file)
        await visitFile(file, path, given !== undefined || basename(file) === 'mod.rs');
    }
  }

  await visitFile(crateRoot, [], true);
  return files;
}

/** The file of the innermost module on the way to this test. */
export function fileOfTest(files: ModuleFiles, name: string): string | undefined {
  const path = name.split('::', MAX_DEPTH + 1);
  do path.pop();
  while (path.length > 0 && !files.has(path.join('::')));
  return files.get(path.join('::'));
}
