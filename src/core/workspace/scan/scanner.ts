import { join } from 'node:path';
import { UsageError } from '../../domain/errors';
import { descend } from '../../util/concurrency';
import { statsBelow } from '../disk/files';
import { Repository, type GitProgram } from '../git/repository';
import { Manifest } from '../store/manifest';
import { committedHash, type Area } from './area';
import { GitLister } from './git-area';
import type { Hasher } from './hasher';
import { walkArea } from './walk';

export interface Scan {
  /** What is on disk. */
  manifest: Manifest;
  /** An area comes before those that are nested in it. */
  areas: Area[];
  startedAt: number;
}

/**
 * Finds every file of the workspace and its version: from git's index where that is certain, and by
 * reading elsewhere.
 */
export class Scanner {
  readonly #gitLister = new GitLister((count) => this.#checkCount(count));

  constructor(
    private readonly root: string,
    private readonly git: GitProgram | undefined,
    private readonly hasher: Hasher,
    private readonly mostFiles: number,
  ) {}

  /** `alsoThese` are looked at whatever git or the ignore rules say. */
  async scan(alsoThese: Iterable<string>): Promise<Scan> {
    const startedAt = Date.now();
    const areas = await this.#listAreas();
    const uncertain = new Set([...areas.flatMap((area) => [...area.uncertain]), ...alsoThese]);
    const [outer = Manifest.EMPTY, ...inner] = areas.flatMap(
      ({ git }) => git?.index.manifest ?? [],
    );
    const indexed = outer.with(inner.flatMap((manifest) => [...manifest.entries()]));
    const versions = await this.hasher.versionsOf(uncertain, (path) => committedHash(areas, path));
    return { manifest: indexed.with(versions), areas, startedAt };
  }

  async #listAreas(): Promise<Area[]> {
    const statsOf = statsBelow(this.root);
    if (!(await statsOf(''))?.isDirectory()) {
      throw new UsageError(`The workspace ${this.root} is not a folder.`);
    }
    const areas: Area[] = [];
    let total = 0;
    await descend([''], async (folder) => {
      if (!(await statsOf(folder))?.isDirectory()) return [];
      const area = await this.#listArea(folder);
      areas.push(area);
      total += countFiles(area);
      this.#checkCount(total);
      return area.nested;
    });
    return areas;
  }

  async #listArea(folder: string): Promise<Area> {
    const base = folder && `${folder}/`;
    const repository = this.git && (await Repository.open(this.git, join(this.root, folder)));
    // A nested folder that is not the top of its repository is a submodule that was never cloned.
    if (repository && (!folder || !repository.prefix)) {
      const area = await this.#gitLister.list(repository, base);
      // A repository further up, such as one of dotfiles, may ignore the whole workspace.
      if (!repository.prefix || countFiles(area) + area.nested.length > 0) return area;
    }
    return walkArea(this.root, base, (count) => this.#checkCount(count));
  }

  #checkCount(count: number): void {
    if (count <= this.mostFiles) return;
    const limit = this.mostFiles.toLocaleString('en-US');
    throw new UsageError(
      `${this.root} has more than ${limit} files, which is the limit. Open a smaller folder, or ignore some in .gitignore.`,
    );
  }
}

function countFiles({ uncertain, git }: Area): number {
  if (!git) return uncertain.size;
  const { count, sparse, manifest } = git.index;
  const untracked = [...uncertain].filter((path) => !manifest.get(path));
  return count - sparse.size + untracked.length;
}
