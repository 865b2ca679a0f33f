interface Match {
  path: string;
  rank: number;
}

/** The paths that fit what was typed, best first. Case does not count. */
export function bestPaths(paths: readonly string[], query: string, most: number): string[] {
  const wanted = query.toLowerCase().replaceAll('\\', '/');
  let best: Match[] = [];
  for (const path of paths) {
    const rank = rankOf(path.toLowerCase(), wanted);
    if (rank === undefined) continue;
    const match = { path, rank };
    const last = best[most - 1];
    if (last && byFit(match, last) >= 0) continue;
    best = [...best, match].sort(byFit).slice(0, most);
  }
  return best.map(({ path }) => path);
}

function byFit(a: Match, b: Match): number {
  return a.rank - b.rank || a.path.length - b.path.length;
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
