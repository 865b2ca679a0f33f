// What snapshots do not hold, noted before a process runs in the workspace.
import type { Stats } from 'node:fs';
import type { FileChange, FileVersion } from '../domain/files';
import { forEachLimited } from '../util/concurrency';
import { inspect, statsBelow, withPermissions } from './disk/files';
import { onDisk } from './disk/names';
import { type GitMove, type GitPosition, movesSince, positionOf } from './git/moves';
import type { Repository } from './git/repository';
import type { Area } from './scan/area';
import { isAlwaysIgnored } from './scan/ignore-rules';
import type { Scan } from './scan/scanner';

/** Some 0.2 s of `lstat`. In a larger project, files that git holds unchanged are passed over. */
const MOST_FILES = 20_000;
const MOST_IGNORED_FILES = 1000;
/** Room in memory for ignored files, such as `.env`, which reach the store only if they are lost. */
const HELD_BYTES = { each: 1024 * 1024, inAll: 16 * 1024 * 1024 };
const IGNORED_FILES = ['--others', '--ignored', '--exclude-standard', '--directory'];

export interface SurveyRequest {
  /** Also looks at the files that git holds unchanged. */
  isThorough: boolean;
}

export interface HeldFile {
  path: string;
  version: FileVersion;
  bytes: Buffer;
}

interface SurveyedRepository {
  repository: Repository;
  base: string;
  position: GitPosition;
}

export class Survey {
  readonly #permissions = new Map<string, number>();
  readonly #pathsByIdentity = new Map<string, string>();
  readonly #held: HeldFile[] = [];
  readonly #repositories: SurveyedRepository[] = [];

  private constructor(
    private readonly root: string,
    private readonly scan: Scan,
    private readonly leftovers: Map<string, FileChange>,
  ) {}

  static async take(
    root: string,
    scan: Scan,
    leftovers: FileChange[],
    request: SurveyRequest,
  ): Promise<Survey> {
    const leftoversByPath = new Map(leftovers.map((leftover) => [leftover.path, leftover]));
    const survey = new Survey(root, scan, leftoversByPath);
    await Promise.all([
      survey.#notePositions(),
      survey.#noteFiles(request),
      survey.#noteIgnoredFiles(),
    ]);
    return survey;
  }

  /** When the scan began on which it builds. */
  get time(): number {
    return this.scan.startedAt;
  }

  /** The version that a snapshot gave for that path, with the permissions that the file had. */
  withPermissions(path: string, version: FileVersion): FileVersion {
    const permissions = this.#permissions.get(path);
    return permissions === undefined ? version : { ...version, permissions };
  }

  /** What was on disk, where snapshots showed the file as it was before an earlier test run. */
  hiddenLeftover(path: string): FileChange | undefined {
    return this.leftovers.get(path);
  }

  /** The name that the file now at this path had, and has no more. */
  async formerPathOf(path: string): Promise<{ path: string; wasIgnored: boolean } | undefined> {
    const statsOf = statsBelow(this.root);
    const stats = await statsOf(path);
    const former = stats && this.#pathsByIdentity.get(identityOf(stats));
    if (!stats || former === undefined) return undefined;
    const successor = await statsOf(former);
    if (successor && identityOf(successor) === identityOf(stats)) return undefined;
    return { path: former, wasIgnored: !this.scan.manifest.get(former) };
  }

  /** Small ignored files, outside ignored folders, that are there no more. */
  async deletedIgnoredFiles(): Promise<HeldFile[]> {
    const statsOf = statsBelow(this.root);
    const deleted: HeldFile[] = [];
    for (const file of this.#held) {
      if (!(await statsOf(file.path))) deleted.push(file);
    }
    return deleted;
  }

  /** How HEAD and the stash have moved since, in any repository of the workspace. */
  async gitMoves(): Promise<GitMove[]> {
    const moves: GitMove[] = [];
    await forEachLimited(this.#repositories, async ({ repository, base, position }) => {
      for (const move of await movesSince(repository, position)) {
        moves.push({ ...move, paths: move.paths.map((name) => base + name) });
      }
    });
    return moves;
  }

  #notePositions(): Promise<void> {
    return forEachLimited(this.scan.areas, async ({ git, base }) => {
      if (!git) return;
      const { repository } = git;
      this.#repositories.push({ repository, base, position: await positionOf(repository) });
    });
  }

  async #noteFiles({ isThorough }: SurveyRequest): Promise<void> {
    const { areas, manifest } = this.scan;
    const paths = new Set(areas.flatMap(({ uncertain }) => [...uncertain]));
    const committed = areas.reduce((sum, { git }) => sum + (git?.index.count ?? 0), 0);
    if (isThorough && committed <= MOST_FILES) {
      for (const [path] of manifest.entries()) paths.add(path);
    }
    const statsOf = statsBelow(this.root);
    await forEachLimited(paths, async (path) => {
      const stats = await statsOf(path);
      if (stats) this.#note(path, stats);
    });
  }

  async #noteIgnoredFiles(): Promise<void> {
    const paths: string[] = [];
    for (const area of this.scan.areas) paths.push(...(await ignoredFilesOf(area)));
    const statsOf = statsBelow(this.root);
    let room = HELD_BYTES.inAll;
    await forEachLimited(paths, async (path) => {
      const stats = await statsOf(path);
      if (!stats || this.scan.manifest.get(path)) return;
      this.#note(path, stats);
      if (isAlwaysIgnored(path) || stats.size > Math.min(HELD_BYTES.each, room)) return;
      room -= stats.size;
      const { version, bytes } = (await inspect(onDisk(this.root, path), stats)) ?? {};
      if (version && bytes) {
        this.#held.push({ path, version: withPermissions(version, stats), bytes });
      }
    });
  }

  #note(path: string, stats: Stats): void {
    this.#pathsByIdentity.set(identityOf(stats), path);
    if (stats.isFile()) this.#permissions.set(path, stats.mode & 0o777);
  }
}

/** A rename keeps all three. The time tells a new file that was given a freed inode. */
function identityOf({ dev, ino, birthtimeMs }: Stats): string {
  return `${dev}:${ino}:${birthtimeMs}`;
}

async function ignoredFilesOf({ git, base }: Area): Promise<string[]> {
  const names = (await git?.repository.list(['ls-files', '-z', ...IGNORED_FILES])) ?? [];
  const files = names.filter((name) => !name.endsWith('/'));
  return files.slice(0, MOST_IGNORED_FILES).map((name) => base + name);
}
