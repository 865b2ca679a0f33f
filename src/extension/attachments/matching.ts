/** The paths that fit what was typed, best first. Case does not count. */
export function bestPaths(paths: readonly string[], query: string, most: number): string[] {
  const wanted = query.toLowerCase().replaceAll('\\', '/');
  let best: { path: string; rank: number }[] = [];
  for (const path of paths) {
    const rank = rankOf(path.toLowerCase(), wanted);
    if (rank === undefined) continue;
    const place = best.findIndex(
      (other) => (rank - other.rank || path.length - other.path.length) < 0,
    );
    if (place >= 0) best = best.toSpliced(place, 0, { path, rank }).slice(0, most);
    else if (best.length < most) best.push({ path, rank });
  }
  return best.map(({ path }) => path);
}

/** Lower is better. */
function rankOf(path: string, wanted: string): number | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (name.startsWith(wanted)) return 0;
  if (name.includes(wanted)) return 1;
  if (path.includes(wanted)) return 2;
  // The letters of any short word are scattered over some long path.
  return hasInOrder(wanted.includes('/') ? path : name, wanted) ? 3 : undefined;
}

function hasInOrder(text: string, letters: string): boolean {
  let at = -1;
  for (const letter of letters) {
    at = text.indexOf(letter, at + 1);
    if (at < 0) return false;
  }
  return true;
}
