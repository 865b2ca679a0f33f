// Paths in options are relative to the workspace, but people also give whole ones, or `./src`.
import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { UsageError } from '../core/domain/errors';
import { pathWithin } from '../core/util/paths';

const STARTS_WITH_DOT_FOLDER = /^\.\.?([/\\]|$)/;

/** Undefined for a path outside the workspace. A plain path, glob or name comes back as it is. */
export function withinWorkspace(path: string, cwd: string): string | undefined {
  if (!isAbsolute(path) && !STARTS_WITH_DOT_FOLDER.test(path)) return path;
  for (const root of spellingsOf(cwd)) {
    const inside = pathWithin(root, resolve(root, path));
    if (inside !== undefined) return inside || '.';
  }
  return undefined;
}

/** The way from the workspace, which may lead out of it. */
export function fromWorkspace(path: string, cwd: string): string {
  const root = spellingsOf(cwd).at(-1) ?? cwd;
  return withinWorkspace(path, cwd) ?? relative(root, resolve(root, path)).replaceAll(sep, '/');
}

export function workspacePaths(
  option: string,
  paths: string[] | undefined,
  cwd: string,
): string[] | undefined {
  return paths?.map((path) => {
    const inside = withinWorkspace(path, cwd);
    if (inside !== undefined) return inside;
    throw new UsageError(
      `${option} ${path} is outside the workspace ${resolve(cwd)}. ` +
        'Give a path or a glob below it.',
    );
  });
}

/** As it was given, and with its links followed. */
function spellingsOf(folder: string): string[] {
  try {
    return [resolve(folder), realpathSync(folder)];
  } catch {
    return [resolve(folder)];
  }
}
