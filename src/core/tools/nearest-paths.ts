import { Refusal } from '../domain/errors';
import type { Workspace } from '../workspace';
import { findLookAlike } from './look-alikes';

const SUGGESTIONS = 5;
const LEAST_NAME_LIKENESS = 0.4;

export async function notFound(workspace: Workspace, path: string): Promise<Refusal> {
  const twin = await findLookAlike(workspace.root, path);
  if (twin) return new Refusal(`${path} was not found.`, twin.difference);
  const nearest = nearestPaths(path, await workspace.listFiles());
  const next =
    nearest.length > 0
      ? `Nearest paths: ${nearest.join(', ')}`
      : 'Look for it with list_files or search.';
  return new Refusal(`${path} was not found.`, next);
}

/** A file's name counts twice as much as its whole path. */
function nearestPaths(wanted: string, paths: string[]): string[] {
  const nameLikeness = likenessTo(baseName(wanted).slice(0, 100));
  const pathLikeness = likenessTo(wanted.slice(-200));
  const scored: { path: string; score: number }[] = [];
  for (const path of paths) {
    const byName = nameLikeness(baseName(path));
    if (byName > LEAST_NAME_LIKENESS) scored.push({ path, score: 2 * byName + pathLikeness(path) });
  }
  scored.sort((one, other) => other.score - one.score);
  return scored.slice(0, SUGGESTIONS).map(({ path }) => path);
}

/** Scores a text by the share of letter pairs that it has in common with the wanted one. */
function likenessTo(wanted: string): (text: string) => number {
  const pairs = new Set<string>();
  for (let index = 0; index < wanted.length - 1; index++) {
    pairs.add(wanted.slice(index, index + 2).toLowerCase());
  }
  return (text) => {
    const lower = text.toLowerCase();
    let shared = 0;
    for (const pair of pairs) {
      if (lower.includes(pair)) shared++;
    }
    return (2 * shared) / (pairs.size + Math.max(1, text.length - 1));
  };
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
