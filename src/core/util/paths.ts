import { isAbsolute, relative, sep } from 'node:path';

const COMMA_OUTSIDE_BRACES = /,(?![^{]*\})/;

/** Whether a relative path with forward slashes stays inside the folder that it starts from. */
export function isInside(path: string): boolean {
  return path !== '..' && !path.startsWith('../') && !isAbsolute(path);
}

/** The way down from the folder, with forward slashes. `undefined` for a path outside it. */
export function pathWithin(
  folder: string,
  absolute: string,
  paths = { relative, isAbsolute, sep },
): string | undefined {
  const way = paths.relative(folder, absolute).replaceAll(paths.sep, '/');
  return isInside(way) && !paths.isAbsolute(way) ? way : undefined;
}

/** Commas part the globs, except inside braces: `src/*.{js,ts}, lib`. */
export function globsIn(text: string): string[] {
  return text
    .split(COMMA_OUTSIDE_BRACES)
    .map((glob) => glob.trim())
    .filter(Boolean);
}
