const COMMA_OUTSIDE_BRACES = /,(?![^{]*\})/;

/** Commas part the globs, except inside braces: `src/*.{js,ts}, lib`. */
export function globsIn(text: string): string[] {
  return text
    .split(COMMA_OUTSIDE_BRACES)
    .map((glob) => glob.trim())
    .filter(Boolean);
}
