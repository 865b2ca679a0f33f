import type { FileChange, FileVersion, FolderChange, Presence, SnapshotId } from '../domain/files';
import { LIMITS } from '../domain/limits';
import { type FolderRules, Transaction, type TransactionParts } from './apply';
import { Queue } from '../util/concurrency';
import { madeAt, statsBelow } from './disk/files';
import { regularFilesAt } from './disk/list';
import { readWhole } from './disk/read';
import { resolveWithin } from './disk/resolve';
import { findGit, type GitProgram, type Repository } from './git/repository';
import { gitStateOf } from './git/state';
import { surroundingsOf } from './git/surroundings';
import { commitOfRevision, isCommitted, manifestOfRevision, type Present } from './history';
import { Room } from './room';
import { committedHash, ignoredAmong } from './scan/area';
import { Hasher } from './scan/hasher';
import { Scanner, type Scan } from './scan/scanner';
import { changesOfVisibility } from './scan/visibility';
import { CarriedCode } from './scratch/carried-code';
import { Scratch } from './scratch/scratch';
import { findRipgrep } from './search/ripgrep';
import { searchFiles } from './search/search';
import { Aliases } from './store/aliases';
import { Contents } from './store/contents';
import { StoreFolder } from './store/folder';
import { Keeper } from './store/keeper';
import { hideLeftovers, Leftovers } from './store/leftovers';
import { ObjectStore } from './store/objects';
import { SnapshotStore, type Snapshot } from './store/snapshots';
import { Temporaries } from './store/temporaries';
import { Survey, type SurveyRequest } from './survey';
import type {
  GitState,
  ScratchCopy,
  ScratchOptions,
  SearchRequest,
  SearchResult,
  Workspace,
  WorkspaceOptions,
} from './types';

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const folder = new StoreFolder(options.storeDir);
  const [git] = await Promise.all([findGit(folder.gitObjects), folder.open()]);
  return new LocalWorkspace(options, folder, git);
}

/**
 * The workspace as last seen: what was on disk, and the snapshot, which hides the leftovers of
 * tests.
 */
interface Seen {
  scan: Scan;
  snapshot: Snapshot;
}

class LocalWorkspace implements Workspace {
  readonly root: string;
  readonly #objects: ObjectStore;
  readonly #snapshots: SnapshotStore;
  readonly #contents: Contents;
  readonly #keeper: Keeper;
  readonly #temporaries: Temporaries;
  readonly #leftovers: Leftovers;
  readonly #hasher: Hasher;
  readonly #scanner: Scanner;
  readonly #scratch: Scratch;
  readonly #carriedCode: CarriedCode;
  readonly #tracked = new Set<string>();
  /** Whatever changes `#seen` takes its turn here, so a scan never sees half of an `apply`. */
  readonly #queue = new Queue();
  readonly #scratchQueue = new Queue();
  #seen: Seen | undefined;
  /** Sorting many paths is slow, and one snapshot is listed again and again. */
  #listed: { id: SnapshotId; paths: string[] } | undefined;
  #ripgrep: Promise<string | undefined> | undefined;

  constructor(
    private readonly options: WorkspaceOptions,
    private readonly folder: StoreFolder,
    git: GitProgram | undefined,
  ) {
    this.root = options.root;
    this.#objects = new ObjectStore(folder);
    this.#snapshots = new SnapshotStore(this.#objects);
    this.#contents = new Contents(this.#objects, async () =>
      (await this.#lastSeen()).scan.areas.flatMap(({ git }) => git?.repository ?? []),
    );
    this.#keeper = new Keeper(this.root, this.#objects, new Aliases(folder));
    this.#temporaries = new Temporaries(this.root, folder);
    this.#leftovers = new Leftovers(folder);
    this.#hasher = new Hasher(this.root, folder, this.#objects, this.#keeper);
    this.#scanner = new Scanner(this.root, git, this.#hasher, options.mostFiles ?? LIMITS.files);
    this.#scratch = new Scratch(this.root, this.#contents);
    this.#carriedCode = new CarriedCode(this.root);
  }

  async snapshot(): Promise<SnapshotId> {
    return (await this.#rescan()).snapshot.id;
  }

  async snapshotOfRevision(revision: string): Promise<SnapshotId> {
    const seen = await this.#rescan();
    const manifest = await manifestOfRevision(revision, this.#present(seen), this.#objects);
    return (await this.#snapshots.save(manifest, seen.snapshot)).id;
  }

  async commitOf(revision: string): Promise<string> {
    return commitOfRevision(revision, this.#present(await this.#lastSeen()));
  }

  async derive(
    from: SnapshotId,
    files: ReadonlyMap<string, FileVersion | null>,
  ): Promise<SnapshotId> {
    const start = await this.#snapshots.load(from);
    return (await this.#snapshots.save(start.manifest.with(files), start)).id;
  }

  async diff(from: SnapshotId, to: SnapshotId): Promise<FileChange[]> {
    if (from === to) return [];
    const earlier = await this.#snapshots.load(from);
    const later = await this.#snapshots.load(to);
    const changes = earlier.manifest.changesTo(later.manifest);
    const versions = changes.flatMap(({ before, after }) => [before, after]);
    await this.#contents.keep(new Set(versions.flatMap((version) => version?.hash ?? [])));
    return changes;
  }

  async versionAt(snapshot: SnapshotId, path: string): Promise<FileVersion | null> {
    return (await this.#snapshots.load(snapshot)).manifest.get(path);
  }

  async surroundings(): Promise<string> {
    return surroundingsOf(await this.#repository());
  }

  async carriedCode(carry: string[]): Promise<string> {
    return this.#carriedCode.hash((await this.#lastSeen()).scan, carry);
  }

  async top(): Promise<string> {
    return (await this.#repository())?.top ?? this.root;
  }

  async gitState(): Promise<GitState | undefined> {
    const repository = await this.#repository();
    return repository && gitStateOf(repository).catch(() => undefined);
  }

  async listFiles(): Promise<string[]> {
    const { id, manifest } = (await this.#lastSeen()).snapshot;
    if (this.#listed?.id !== id) this.#listed = { id, paths: manifest.paths() };
    return [...this.#listed.paths];
  }

  async filesAt(path: string): Promise<string[]> {
    const all = await this.listFiles();
    if (path === '') return all;
    const known = all.filter((file) => file === path || file.startsWith(`${path}/`));
    return known.length > 0 ? known : regularFilesAt(this.root, path);
  }

  store(bytes: Buffer): Promise<string> {
    return this.#objects.putDurably(bytes);
  }

  load(hash: string): Promise<Buffer> {
    return this.#contents.load(hash);
  }

  async keep(path: string, mostBytes?: number): Promise<FileVersion | null> {
    const found = await this.#keeper.find(path);
    return found && this.#keeper.keep(found, mostBytes);
  }

  async canRestore({ hash }: FileVersion): Promise<boolean> {
    return (await this.#contents.find(hash)) !== undefined;
  }

  resolve(pathFromModel: string): Promise<string> {
    return resolveWithin(this.root, pathFromModel);
  }

  read(path: string): Promise<{ bytes: Buffer; version: FileVersion } | null> {
    return readWhole(this.root, path);
  }

  async versionOnDisk(path: string): Promise<FileVersion | null> {
    return (await this.#keeper.find(path))?.version ?? null;
  }

  async apply(changes: FileChange[]): Promise<SnapshotId> {
    // First, so that a store that cannot be written changes nothing.
    await this.#queue.run(() => this.#leftovers.forget(changes.map(({ path }) => path)));
    const snapshot = await this.#write(changes);
    for (const { path } of changes) this.track(path);
    return snapshot;
  }

  async restore(
    changes: FileChange[],
    runStartedAt: number,
    folders: FolderChange[] = [],
  ): Promise<void> {
    await this.#write(changes, { sparedBefore: runStartedAt, changes: folders });
  }

  async blockedAmong(changes: Presence[]): Promise<string[]> {
    const room = new Room(this.root, changes);
    const blocked: string[] = [];
    for (const { path, exists, willExist } of changes) {
      if (!exists && willExist && (await room.obstacleTo(path))) blocked.push(path);
    }
    return blocked;
  }

  async prepareToWrite(): Promise<void> {
    await this.folder.requireWritable();
    await this.#objects.prepareToWrite();
    await this.#temporaries.removeAbandoned();
  }

  async survey(request: SurveyRequest): Promise<Survey> {
    const { scan } = await this.#lastSeen();
    return Survey.take(this.root, scan, this.#leftovers.presentIn(scan.manifest), request);
  }

  async wasMadeBefore(path: string, time: number): Promise<boolean> {
    const stats = await statsBelow(this.root)(path);
    return stats !== undefined && madeAt(stats) < time;
  }

  async isIgnored(path: string): Promise<boolean> {
    const { scan } = await this.#lastSeen();
    if (this.#tracked.has(path) || scan.manifest.get(path)) return false;
    return (await ignoredAmong(this.root, scan.areas, [path])).has(path);
  }

  changesOfVisibility(changes: FileChange[], sinceMs: number): Promise<FileChange[]> {
    return changesOfVisibility(this.root, changes, sinceMs);
  }

  track(path: string): void {
    this.#tracked.add(path);
  }

  async leaveOut(changes: FileChange[]): Promise<void> {
    if (changes.length === 0) return;
    await this.#contents.keep(changes.flatMap(({ before }) => before?.hash ?? []));
    await this.#queue.run(async () => {
      await this.#leftovers.add(changes);
      if (this.#seen) await this.#saveSnapshot(this.#seen.scan, this.#seen.snapshot);
    });
  }

  async isCommitted(paths: string[]): Promise<boolean> {
    return isCommitted(this.root, paths, this.#present(await this.#rescan()), this.#objects);
  }

  async withScratch<T>(
    snapshot: SnapshotId,
    options: ScratchOptions,
    use: (copy: ScratchCopy) => Promise<T>,
  ): Promise<T> {
    const copy = await this.#scratchQueue.run(async () => {
      const { scan } = await this.#lastSeen();
      const { manifest } = await this.#snapshots.load(snapshot);
      return this.#scratch.prepare(
        { manifest, scan, isTracked: (path) => this.#tracked.has(path) },
        options,
      );
    });
    return use(copy);
  }

  dropScratch(): Promise<void> {
    return this.#scratchQueue.run(() => this.#scratch.drop());
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    const { manifest } = (await this.#lastSeen()).snapshot;
    const asked = request.files ?? (await this.listFiles());
    const files = asked.filter((path) => manifest.get(path)?.mode !== 'link');
    this.#ripgrep ??= findRipgrep(this.options.appRoot);
    return searchFiles(this.root, files, request, await this.#ripgrep);
  }

  collectGarbage(keep: { snapshots: SnapshotId[]; hashes: string[] }): Promise<void> {
    return this.#queue.run(async () => {
      const garbage = new Set(await this.#objects.hashes());
      await this.#leftovers.reload();
      const hidden = this.#leftovers.all.flatMap(({ before }) => before?.hash ?? []);
      for (const hash of [...keep.hashes, ...hidden, ...(await this.#hasher.hashesInUse())]) {
        garbage.delete(hash);
      }
      await this.#snapshots.removeNeededFrom(
        [...keep.snapshots, ...(this.#seen ? [this.#seen.snapshot.id] : [])],
        garbage,
      );
      await this.#objects.remove(garbage);
    });
  }

  get #parts(): TransactionParts {
    return {
      root: this.root,
      contents: this.#contents,
      keeper: this.#keeper,
      temporaries: this.#temporaries,
    };
  }

  async #write(changes: FileChange[], folders?: FolderRules): Promise<SnapshotId> {
    if (this.folder.isReadOnly) await this.prepareToWrite();
    const first = await this.#lastSeen();
    return this.#queue.run(async () => {
      const { scan, snapshot: last } = this.#seen ?? first;
      const files = new Map(changes.map(({ path, after }) => [path, after]));
      const transaction = new Transaction(this.#parts, changes, folders);
      const snapshot = await transaction.run(() =>
        this.#snapshots.save(last.manifest.with(files), last),
      );
      this.#seen = { scan: { ...scan, manifest: scan.manifest.with(files) }, snapshot };
      return snapshot.id;
    });
  }

  async #repository(): Promise<Repository | undefined> {
    return (await this.#lastSeen()).scan.areas[0]?.git?.repository;
  }

  #lastSeen(): Promise<Seen> {
    return this.#seen
      ? Promise.resolve(this.#seen)
      : this.#queue.run(async () => this.#seen ?? this.#scan());
  }

  #rescan(): Promise<Seen> {
    return this.#queue.run(() => this.#scan());
  }

  async #scan(): Promise<Seen> {
    const [scan] = await Promise.all([this.#scanner.scan(this.#tracked), this.#leftovers.reload()]);
    const last = this.#seen?.snapshot;
    // Another process may have pruned the last snapshot, and its buckets with it.
    return this.#saveSnapshot(scan, last && (await this.#objects.has(last.id)) ? last : undefined);
  }

  async #saveSnapshot(scan: Scan, like: Snapshot | undefined): Promise<Seen> {
    // A leftover that the user went on to commit is source.
    const isSource = ({ path, after }: FileChange): boolean =>
      after !== null && after.hash === committedHash(scan.areas, path);
    const hidden = this.#leftovers
      .presentIn(scan.manifest)
      .filter((leftover) => !isSource(leftover));
    const snapshot = await this.#snapshots.save(hideLeftovers(scan.manifest, hidden), like);
    this.#seen = { scan, snapshot };
    return this.#seen;
  }

  #present({ scan, snapshot }: Seen): Present {
    return {
      root: this.root,
      manifest: snapshot.manifest,
      areas: scan.areas,
      tracked: this.#tracked,
      leftovers: this.#leftovers.presentIn(scan.manifest),
    };
  }
}
