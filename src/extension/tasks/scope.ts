/** Commas part the globs, except inside braces: `src/*.{js,ts}, lib`. */
export function globsIn(text: string): string[] {
  return text
    .split(/,(?![^{]*\})/)
    .map((glob) => glob.trim())
    .filter(Boolean);
}
