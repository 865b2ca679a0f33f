import { Refusal } from '../domain/errors';
import type { Workspace } from '../workspace';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Scores a text by the share of letter pairs that it has in common with the wanted one. */
function likenessTo(wanted: string): (text: string) => number {
  const pairs = new Set(
    Array.from({ length: wanted.length - 1 }, (_, index) =>
      wanted.slice(index, index + 2).toLowerCase(),
    ),
  );
  return (text) => {
    const lower = text.toLowerCase();
    let shared = 0;
    for (const pair of pairs) if (lower.includes(pair)) shared++;
    return (2 * shared) / (pairs.size + Math.max(1, text.length - 1));
  };
}

export async function notFound(workspace: Workspace, path: string): Promise<Refusal> {
  const [byName, byPath] = [likenessTo(baseName(path).slice(0, 100)), likenessTo(path.slice(-200))];
  const nearest = (await workspace.listFiles())
    .filter((candidate) => byName(baseName(candidate)) > 0.4)
    .map((candidate) => ({ candidate, score: 2 * byName(baseName(candidate)) + byPath(candidate) }))
    .sort((one, other) => other.score - one.score)
    .slice(0, 5)
    .map(({ candidate }) => candidate);
  return new Refusal(
    `${path} was not found.`,
    nearest.length > 0
      ? `Nearest paths: ${nearest.join(', ')}`
      : 'Look for it with list_files or search.',
  );
}
