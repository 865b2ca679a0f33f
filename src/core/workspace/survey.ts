// What snapshots do not hold, noted before a process runs in the workspace.
import type { Stats } from 'node:fs';
import { type FileChange, type FileVersion, type FolderChange, sameVersion } from '../domain/files';
import { forEachLimited } from '../util/concurrency';
import { inspect, madeAt, signatureOf, statsBelow, withPermissions } from './disk/files';
import { onDisk, parentsOf } from './disk/names';
import { type GitMove, type GitPosition, movesSince, positionOf } from './git/moves';
import type { Repository } from './git/repository';
import { type IgnoredFile, ignoredFilesOf, type PathTest } from './ignored-files';
import { isAlwaysIgnored } from './scan/ignore-rules';
import type { Scan } from './scan/scanner';

/** Some 0.2 s of `lstat`. In a larger project, files that git holds unchanged are passed over. */
const MOST_FILES = 20_000;
/** Room in memory for ignored files, such as `.env`, which reach the store only if they are lost. */
const HELD_BYTES = { each: 1024 * 1024, inAll: 16 * 1024 * 1024 };

export interface SurveyRequest {
  /** Also looks at the files that git holds unchanged. */
  isThorough: boolean;
  /** Ignored files and folders that can be made again, and so are not held. */
  isDisposable: PathTest;
}

export interface HeldFile extends IgnoredFile {
  version: FileVersion;
  bytes: Buffer;
  madeAt: number;
  signature: string;
}

export interface AlteredFile {
  file: HeldFile;
  isDeleted: boolean;
}

interface SurveyedFolder {
  identity: string;
  permissions: number;
}

interface SurveyedRepository {
  repository: Repository;
  base: string;
  position: GitPosition;
}

export class Survey {
  readonly #permissions = new Map<string, number>();
  readonly #identities = new Map<string, string>();
  readonly #pathsByIdentity = new Map<string, string>();
  readonly #folders = new Map<string, SurveyedFolder>();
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
      survey.#noteIgnoredFiles(request),
    ]);
    await survey.#noteFolders();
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

  /** Whether another file has taken the place of the one that was there, by a move or a link. */
  async wasReplaced(path: string): Promise<boolean> {
    const stats = await statsBelow(this.root)(path);
    const earlier = this.#identities.get(path);
    return stats !== undefined && earlier !== undefined && earlier !== identityOf(stats);
  }

  heldFile(path: string): HeldFile | undefined {
    return this.#held.find((file) => file.path === path);
  }

  /** The small ignored files that are not as they were. */
  async alteredIgnoredFiles(): Promise<AlteredFile[]> {
    const statsOf = statsBelow(this.root);
    const altered: AlteredFile[] = [];
    for (const file of this.#held) {
      const stats = await statsOf(file.path);
      if (stats && signatureOf(stats) === file.signature) continue;
      const version = (await inspect(onDisk(this.root, file.path), stats))?.version ?? null;
      if (!sameVersion(version, file.version)) altered.push({ file, isDeleted: !version });
    }
    return altered;
  }

  /** What became of the folders that hold these paths. */
  async folderChanges(paths: string[]): Promise<FolderChange[]> {
    const statsOf = statsBelow(this.root);
    const identities = new Set([...this.#folders.values()].map(({ identity }) => identity));
    const changes: FolderChange[] = [];
    for (const path of new Set(paths.flatMap(parentsOf))) {
      const earlier = this.#folders.get(path);
      const stats = await statsOf(path);
      if (!stats?.isDirectory()) {
        if (earlier) changes.push({ path, kind: 'removed', permissions: earlier.permissions });
      } else if (!earlier && identities.has(identityOf(stats))) {
        changes.push({ path, kind: 'moved-in', permissions: stats.mode & 0o777 });
      }
    }
    return changes;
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

  async #noteIgnoredFiles({ isDisposable }: SurveyRequest): Promise<void> {
    const files: IgnoredFile[] = [];
    for (const area of this.scan.areas) {
      files.push(...(await ignoredFilesOf(this.root, area, isDisposable)));
    }
    const statsOf = statsBelow(this.root);
    let room = HELD_BYTES.inAll;
    await forEachLimited(files, async (file) => {
      const { path } = file;
      const stats = await statsOf(path);
      if (!stats || this.scan.manifest.get(path)) return;
      this.#note(path, stats);
      if (isAlwaysIgnored(path) || isDisposable(path)) return;
      if (stats.size > Math.min(HELD_BYTES.each, room)) return;
      room -= stats.size;
      const { version, bytes } = (await inspect(onDisk(this.root, path), stats)) ?? {};
      if (!version || !bytes) return;
      this.#held.push({
        ...file,
        version: withPermissions(version, stats),
        bytes,
        madeAt: madeAt(stats),
        signature: signatureOf(stats),
      });
    });
  }

  async #noteFolders(): Promise<void> {
    const statsOf = statsBelow(this.root);
    const folders = new Set([...this.#identities.keys()].flatMap(parentsOf));
    await forEachLimited(folders, async (path) => {
      const stats = await statsOf(path);
      if (!stats) return;
      this.#folders.set(path, { identity: identityOf(stats), permissions: stats.mode & 0o777 });
    });
  }

  #note(path: string, stats: Stats): void {
    this.#identities.set(path, identityOf(stats));
    this.#pathsByIdentity.set(identityOf(stats), path);
    if (stats.isFile()) this.#permissions.set(path, stats.mode & 0o777);
  }
}

/** A rename keeps all three. The time tells a new file that was given a freed inode. */
function identityOf({ dev, ino, birthtimeMs }: Stats): string {
  return `${dev}:${ino}:${birthtimeMs}`;
}
