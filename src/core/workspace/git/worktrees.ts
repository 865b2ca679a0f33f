// Questions about a repository that need no snapshot of its files.
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findGit, Repository } from './repository';

const MOST_MOVES = 100;

/** No command here makes objects, so none needs a folder for them. */
async function repositoryAt(folder: string): Promise<Repository | undefined> {
  const [git, real] = await Promise.all([findGit(''), realFolder(folder)]);
  return git && real !== undefined ? Repository.open(git, real) : undefined;
}

function realFolder(folder: string): Promise<string | undefined> {
  return realpath(folder).catch(() => undefined);
}

/** The top of the work tree that holds this folder. */
export async function topOfRepository(folder: string): Promise<string | undefined> {
  return (await repositoryAt(folder))?.top;
}

/**
 * The project's folder in the worktree that holds one of these places. The project itself, unless
 * that is another worktree of the same repository.
 */
export async function followIntoWorktree(project: string, places: string[]): Promise<string> {
  const home = places.length > 0 ? await repositoryAt(project) : undefined;
  if (!home) return project;
  const tops: string[] = [];
  for (const place of places) tops.push(...(await worktreeAround(place, home)));
  const [top] = tops;
  if (top === undefined || tops.includes(home.top)) return project;
  return (await realFolder(join(top, home.prefix))) ?? top;
}

/** One top, or none. A submodule or a nested clone belongs to the worktree around it. */
async function worktreeAround(place: string, home: Repository): Promise<string[]> {
  const found = await repositoryAt(place);
  if (!found) return [];
  const isSame = (await realFolder(found.commonDir)) === (await realFolder(home.commonDir));
  if (isSame) return [found.top];
  const above = dirname(found.top);
  return above === found.top ? [] : worktreeAround(above, home);
}

/** Whether HEAD has left that commit by new commits alone: no pull, checkout, reset or rebase. */
export async function wasOnlyCommittedSince(folder: string, commit: string): Promise<boolean> {
  const repository = await repositoryAt(folder);
  const args = ['log', '-z', '--walk-reflogs', `--max-count=${MOST_MOVES}`, '--format=%H %gs'];
  const moves = (await repository?.list([...args, 'HEAD', '--']).catch(() => [])) ?? [];
  const start = moves.findIndex((move) => move.startsWith(`${commit} `));
  return start > 0 && moves.slice(0, start).every((move) => /^\w+ commit[: ]/.test(move));
}
