// Which files a checkout, a pull or a stash has written, as told by HEAD and the stash.
import type { Repository } from './repository';

const NO_SUCH_REVISION = { alsoFine: [1, 128] };
const CHANGED_NAMES = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--relative'];

interface Stash {
  commit: string;
  /** Git keeps whole seconds. */
  madeAt: number;
}

export interface GitPosition {
  /** Empty before the first commit. */
  head: string;
  stashes: Stash[];
}

export type GitMove =
  | { kind: 'head' | 'stash-added'; paths: string[] }
  | { kind: 'stash-dropped'; paths: string[]; madeAt: number };

export async function positionOf(repository: Repository): Promise<GitPosition> {
  const [head, stashLog] = await Promise.all([
    repository.text(['rev-parse', '--quiet', '--verify', 'HEAD'], NO_SUCH_REVISION),
    repository.text(
      ['rev-list', '--timestamp', '--walk-reflogs', 'refs/stash', '--'],
      NO_SUCH_REVISION,
    ),
  ]);
  const lines = stashLog.split('\n').filter((line) => line !== '');
  return { head: head.trim(), stashes: lines.map(parseStash) };
}

function parseStash(line: string): Stash {
  const [seconds, commit = ''] = line.split(' ');
  return { commit, madeAt: Number(seconds) * 1000 };
}

/** Paths are relative to the repository's folder. */
export async function movesSince(repository: Repository, earlier: GitPosition): Promise<GitMove[]> {
  const now = await positionOf(repository);
  const moves: GitMove[] = [];
  if (earlier.head && now.head && earlier.head !== now.head) {
    moves.push({ kind: 'head', paths: await changedBetween(repository, earlier.head, now.head) });
  }
  for (const { commit } of stashesOnlyIn(now, earlier)) {
    moves.push({ kind: 'stash-added', paths: await filesOfStash(repository, commit) });
  }
  for (const { commit, madeAt } of stashesOnlyIn(earlier, now)) {
    moves.push({ kind: 'stash-dropped', paths: await filesOfStash(repository, commit), madeAt });
  }
  return moves;
}

function stashesOnlyIn(one: GitPosition, other: GitPosition): Stash[] {
  const shared = new Set(other.stashes.map(({ commit }) => commit));
  return one.stashes.filter(({ commit }) => !shared.has(commit));
}

function changedBetween(repository: Repository, from: string, to: string): Promise<string[]> {
  return repository.list([...CHANGED_NAMES, from, to], NO_SUCH_REVISION);
}

/** A stash's third parent, if it has one, holds its untracked files. */
async function filesOfStash(repository: Repository, commit: string): Promise<string[]> {
  const [tracked, untracked] = await Promise.all([
    changedBetween(repository, `${commit}^1`, commit),
    repository.list(['ls-tree', '-r', '-z', '--name-only', `${commit}^3`], NO_SUCH_REVISION),
  ]);
  return [...tracked, ...untracked];
}
