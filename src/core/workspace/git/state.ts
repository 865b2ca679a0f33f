import type { GitState } from '../types';
import type { Repository } from './repository';

const HEADER = '## ';
const STATUS = ['status', '--porcelain', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
const OWN_FILES = ['--untracked-files=normal', '--ignore-submodules=all', '--', '.'];
const LAST_COMMIT = ['log', '-1', '--no-show-signature', '--format=%s'];
/** `main...origin/main`, or `No commits yet on main`. A detached HEAD has no match. */
const BRANCH = /^(?:No commits yet on )?(\S+?)(?:\.\.\..*)?$/;
/** Git's two letters and a space come before each path. */
const PATH_START = 3;

export async function gitStateOf(repository: Repository): Promise<GitState> {
  const [[header = '', ...entries], subject] = await Promise.all([
    repository.list([...STATUS, ...OWN_FILES]),
    // It fails where there is no commit yet.
    repository.text(LAST_COMMIT, { alsoFine: [128] }),
  ]);
  const { prefix } = repository;
  return {
    prefix,
    branch: BRANCH.exec(header.slice(HEADER.length))?.[1],
    lastCommit: subject.trim() || undefined,
    uncommitted: entries.map((entry) => entry.slice(PATH_START + prefix.length) || './'),
  };
}
