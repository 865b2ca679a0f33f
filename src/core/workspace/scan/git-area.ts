import { join, posix } from 'node:path';
import { UsageError } from '../../domain/errors';
import { signatureOf, statsOf } from '../disk/files';
import { parentOf, parentsOf } from '../disk/names';
import { findConverted } from '../git/conversions';
import { listIndex, type IndexListing } from '../git/index-file';
import type { Repository } from '../git/repository';
import { ownWorktreesAmong } from '../git/worktrees';
import type { Area } from './area';
import { ALWAYS_IGNORED, FOLDER_MARKS } from './ignore-rules';

/**
 * In an index this small (some 250 files), looking at every file costs no more than asking git
 * which ones need it.
 */
const SMALL_INDEX_BYTES = 24 * 1024;
const ATTEMPTS = 5;
const NAMES_ONLY = ['-z', '--name-only', '--relative', '--ignore-submodules=all'];

/** What follows from the index alone, and so holds until git writes it again. */
interface IndexFacts {
  signature: string;
  listing: IndexListing;
  converted: string[];
}

/**
 * Lists repositories through git, which compares the disk with its index far faster than we could.
 */
export class GitLister {
  readonly #facts = new Map<string, IndexFacts>();

  constructor(private readonly checkCount: (count: number) => void) {}

  /**
   * Several git processes read the index side by side, so their answers only fit together if it did
   * not change meanwhile.
   */
  async list(repository: Repository, base: string): Promise<Area> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { signature, isSmall } = await indexState(repository);
      const area = await this.#list(repository, base, signature, isSmall || !repository.usesSha1);
      if ((await indexState(repository)).signature === signature) return area;
    }
    throw new UsageError(
      `Git keeps changing its index in ${repository.top}. Try again when it has finished.`,
    );
  }

  async #list(
    repository: Repository,
    base: string,
    signature: string,
    lookAtAll: boolean,
  ): Promise<Area> {
    const [{ listing, converted }, untracked, modified, stagedNames] = await Promise.all([
      this.#indexFacts(repository, base, signature, lookAtAll),
      this.#untracked(repository),
      lookAtAll ? [] : repository.list([...WATCH_MODES, 'diff-files', ...NAMES_ONLY]),
      // This fails when there is no commit yet.
      repository
        .list(['diff-index', '--cached', ...NAMES_ONLY, 'HEAD', '--'])
        .catch(() => undefined),
    ]);
    const inWorkspace = (names: string[]): string[] => names.map((name) => base + name);
    const staged = stagedNames && new Set(inWorkspace(stagedNames));
    const files = untracked.filter((name) => !name.endsWith('/'));
    const uncertain = new Set([
      ...inWorkspace([...files, ...modified, ...converted]),
      ...listing.unwatched,
    ]);
    for (const path of staged ?? []) if (listing.manifest.get(path)) uncertain.add(path);
    if (lookAtAll || !staged) for (const [path] of listing.manifest.entries()) uncertain.add(path);
    const folders = untracked.filter((name) => name.endsWith('/'));
    const worktrees = await ownWorktreesAmong(repository, folders);
    const repositories = folders
      .filter((name) => !worktrees.includes(name))
      .map((name) => base + name.slice(0, -1));
    return {
      base,
      uncertain,
      nested: [...listing.submodules, ...repositories],
      git: {
        repository,
        index: listing,
        worktrees: inWorkspace(worktrees),
        isCommitted: (path) => staged?.has(path) === false,
      },
    };
  }

  async #indexFacts(
    repository: Repository,
    base: string,
    signature: string,
    lookAtAll: boolean,
  ): Promise<IndexFacts> {
    const known = this.#facts.get(base);
    if (known?.signature === signature) return known;
    const index = listIndex(repository, base, this.checkCount);
    const [listing, converted] = await Promise.all([
      index,
      lookAtAll ? [] : findConverted(repository, base, index),
    ]);
    this.#facts.set(base, { signature, listing, converted });
    return { signature, listing, converted };
  }

  /** A nested repository is listed as its folder, with a slash. */
  async #untracked(repository: Repository): Promise<string[]> {
    const names: string[] = [];
    const excluded = ALWAYS_IGNORED.map((pattern) => `--exclude=${pattern}`);
    const args = ['ls-files', '-z', '--others', '--exclude-standard', ...excluded];
    for await (const batch of repository.batches(args)) {
      names.push(...batch);
      this.checkCount(names.length);
    }
    const marked = new Set(
      names.filter((name) => FOLDER_MARKS.includes(posix.basename(name))).map(parentOf),
    );
    return marked.size === 0
      ? names
      : names.filter((name) => !parentsOf(name).some((folder) => marked.has(folder)));
  }
}

/**
 * A snapshot has the executable bit that is on disk, even where the user told git to overlook it.
 */
const WATCH_MODES = process.platform === 'win32' ? [] : ['-c', 'core.filemode=true'];

async function indexState(
  repository: Repository,
): Promise<{ signature: string; isSmall: boolean }> {
  const stats = await statsOf(join(repository.gitDir, 'index'));
  return {
    signature: stats ? signatureOf(stats) : 'none',
    isSmall: (stats?.size ?? 0) < SMALL_INDEX_BYTES,
  };
}
