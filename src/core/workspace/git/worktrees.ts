// Questions about a repository that need no snapshot of its files.
import { readFile, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { onDisk } from '../disk/names';
import { findGit, Repository } from './repository';

const MOST_MOVES = 100;
const GIT_DIR_LINK = /^gitdir: (.+)/;
const REFLOG_ENTRY = /^(\w+) HEAD@\{(\d+)\} (.*)/;
/** The commit that concludes a merge holds the work of others. */
const NEW_COMMIT = /^commit(?! \(merge\))/;

interface HeadMove {
  commit: string;
  second: number;
  isNewCommit: boolean;
}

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

/** Of these untracked repositories, those that are further checkouts of the one around them. */
export async function ownWorktreesAmong(around: Repository, folders: string[]): Promise<string[]> {
  const own: string[] = [];
  for (const folder of folders) {
    const link = await readFile(onDisk(around.folder, `${folder}.git`), 'utf8').catch(() => '');
    const gitDir = GIT_DIR_LINK.exec(link)?.[1];
    if (gitDir === undefined) continue;
    const holder = await realFolder(dirname(resolve(around.folder, folder, gitDir)));
    const ownHolder = await realFolder(join(around.commonDir, 'worktrees'));
    if (holder !== undefined && holder === ownHolder) own.push(folder);
  }
  return own;
}

/**
 * The commit on which those that were made here since then are built. Undefined if HEAD is none of
 * them, as after a pull or a rebase. `since` may be the state of another worktree.
 */
export async function baseOfCommitsSince(
  folder: string,
  since: { commit?: string; time: number },
): Promise<string | undefined> {
  const moves = await movesOfHead(folder);
  const head = moves[0]?.commit;
  let base = head;
  for (const [index, move] of moves.entries()) {
    // Git keeps whole seconds, so the time alone would take in a commit made just before.
    if (base === since.commit || move.second < Math.floor(since.time / 1000)) break;
    if (move.commit === base && move.isNewCommit) base = moves[index + 1]?.commit ?? base;
  }
  return base === head ? undefined : base;
}

/** From the reflog, the latest first. */
async function movesOfHead(folder: string): Promise<HeadMove[]> {
  const repository = await repositoryAt(folder);
  const walk = ['log', '-z', '--walk-reflogs', `--max-count=${MOST_MOVES}`];
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const entries = await repository?.list([...walk, ...format, 'HEAD', '--']).catch(() => []);
  return (entries ?? []).map((entry) => {
    const [, commit = '', second, subject = ''] = REFLOG_ENTRY.exec(entry) ?? [];
    return { commit, second: Number(second), isNewCommit: NEW_COMMIT.test(subject) };
  });
}
