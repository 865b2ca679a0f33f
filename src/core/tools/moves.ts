import { type FileChange, sameVersion } from '../domain/files';
import type { RunState } from '../domain/state';

export interface Move {
  from: string;
  to: string;
}

/** Each removed file whose very bytes get a new name in the same change. */
export function movesAmong(changes: readonly FileChange[]): Move[] {
  const created = changes.filter(({ before }) => !before);
  const moves: Move[] = [];
  for (const { path, before } of changes.filter(({ after }) => !after)) {
    const index = created.findIndex(({ after }) => sameVersion(before, after));
    const [target] = index < 0 ? [] : created.splice(index, 1);
    if (target) moves.push({ from: path, to: target.path });
  }
  return moves;
}

/** What a file was called before the run moved it. */
export function firstNameOf(path: string, { actions }: RunState): string {
  let name = path;
  for (const { changes } of [...actions.values()].toReversed()) {
    if (!changes.some((change) => change.path === name && !change.before)) continue;
    const move = movesAmong(changes).find(({ to }) => to === name);
    if (!move) break;
    name = move.from;
  }
  return name;
}
