// Paths in options are relative to the workspace, but people also paste whole ones and let the shell complete `./`.
import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { UsageError } from '../core/domain/errors';

const leadsOut = (path: string): boolean => path.split(sep)[0] === '..' || isAbsolute(path);

/** Undefined for a path outside the workspace. Any text that is no such path comes back as it is. */
export function withinWorkspace(path: string, cwd: string): string | undefined {
  if (!isAbsolute(path) && !/^\.\.?([/\\]|$)/.test(path)) return path;
  const inside = spellingsOf(cwd).map((root) => relative(root, resolve(root, path))).find((way) => !leadsOut(way));
  return inside === '' ? '.' : inside?.replaceAll(sep, '/');
}

export function pathsOf(option: string, paths: string[] | undefined, cwd: string): string[] | undefined {
  return paths?.map((path) => {
    const inside = withinWorkspace(path, cwd);
    if (inside === undefined) throw new UsageError(`${option} ${path} is outside the workspace ${resolve(cwd)}. Give a path or a glob below it.`);
    return inside;
  });
}

function spellingsOf(folder: string): string[] {
  try {
    return [resolve(folder), realpathSync(folder)];
  } catch {
    return [resolve(folder)];
  }
}
