// Paths in options are relative to the workspace, but people also paste whole ones and let the shell complete `./`.
import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { UsageError } from '../core/domain/errors';
import { pathWithin } from '../core/util/paths';

/** Undefined for a path outside the workspace. Any text that is no such path comes back as it is. */
export function withinWorkspace(path: string, cwd: string): string | undefined {
  if (!isAbsolute(path) && !/^\.\.?([/\\]|$)/.test(path)) return path;
  const inside = spellingsOf(cwd)
    .map((root) => pathWithin(root, resolve(root, path)))
    .find((way) => way !== undefined);
  return inside === '' ? '.' : inside;
}

export function pathsOf(
  option: string,
  paths: string[] | undefined,
  cwd: string,
): string[] | undefined {
  return paths?.map((path) => {
    const inside = withinWorkspace(path, cwd);
    if (inside === undefined)
      throw new UsageError(
        `${option} ${path} is outside the workspace ${resolve(cwd)}. Give a path or a glob below it.`,
      );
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
