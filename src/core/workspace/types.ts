import type { FileChange, FileVersion, FolderChange, Presence, SnapshotId } from '../domain/files';
import type { ScratchCopy, ScratchOptions } from './scratch/types';

export type * from './scratch/types';
import type { Survey, SurveyRequest } from './survey';

export interface WorkspaceOptions {
  /** A real path. */
  root: string;
  /** Private to this workspace. */
  storeDir: string;
  /** The editor's installation, where its ripgrep is. */
  appRoot?: string;
  /** In place of the usual limit on the number of files. */
  mostFiles?: number;
}

export interface SearchRequest {
  pattern: string;
  /** In place of the snapshot's. */
  files?: string[];
  /** The encoding that the user names for a file. */
  encodingOf?: (path: string) => string | undefined;
  limit: number;
  signal: AbortSignal;
}

export interface SearchMatch {
  path: string;
  line: number;
  /** Where the line's first match starts, in bytes of UTF-8. */
  offset: number;
}

export interface SearchResult {
  matches: SearchMatch[];
  more: boolean;
}

export interface GitState {
  /** The way from the repository's top to the workspace: empty, or ending in a slash. */
  prefix: string;
  branch?: string;
  /** Its subject. */
  lastCommit?: string;
  /** Within the workspace. A new folder stands for its files. */
  uncommitted: string[];
}

/**
 * The user's files. Paths are relative to the root, with forward slashes. A failure to write the
 * store is a StoreError.
 */
export interface Workspace {
  readonly root: string;

  /** Names what is on disk now, and keeps what is needed to restore it. */
  snapshot(): Promise<SnapshotId>;
  /**
   * The workspace as a checkout of that revision would be. UsageError without git or without that
   * revision.
   */
  snapshotOfRevision(revision: string): Promise<SnapshotId>;
  /** The id of the commit that a revision names now. UsageError as for `snapshotOfRevision`. */
  commitOf(revision: string): Promise<string>;
  /** The id that a snapshot would have with these files replaced. */
  derive(from: SnapshotId, files: ReadonlyMap<string, FileVersion | null>): Promise<SnapshotId>;
  /** Sorted by path. Both sides of each change are kept in the store. */
  diff(from: SnapshotId, to: SnapshotId): Promise<FileChange[]>;
  versionAt(snapshot: SnapshotId, path: string): Promise<FileVersion | null>;
  /**
   * Changes with the tracked files outside the workspace, where that is a subfolder of a
   * repository.
   */
  surroundings(): Promise<string>;
  /** Changes with the ignored code that tests may load, and with what these globs name. */
  carriedCode(carry: string[]): Promise<string>;
  /** The top of the repository that the workspace is in, or else the root. */
  top(): Promise<string>;
  /** Undefined outside a repository, and where git fails. */
  gitState(): Promise<GitState | undefined>;
  /** As last seen, sorted. */
  listFiles(): Promise<string[]>;
  /**
   * The files at or below a resolved path, sorted. Where the last snapshot has none, the ignored
   * ones there, such as an installed package's.
   */
  filesAt(path: string): Promise<string[]>;

  /** Resolves to the hash once the bytes are durable. */
  store(bytes: Buffer): Promise<string>;
  /** Refusal for a file past the size limit, and for one of which no copy could be kept. */
  load(hash: string): Promise<Buffer>;
  /**
   * Copies what is on disk to the store, durably: a link, or a file of any size, ignored or not.
   * The version has its permissions. Refusal if the file cannot be read, is over `mostBytes`, or is
   * a large one that does not fit.
   */
  keep(path: string, mostBytes?: number): Promise<FileVersion | null>;
  /** Whether these bytes, of any size, can be written again. */
  canRestore(version: FileVersion): Promise<boolean>;

  /**
   * The real, relative path, which need not exist. A name is spelled as on disk, composed or
   * decomposed. Refusal outside the root and inside `.git`.
   */
  resolve(pathFromModel: string): Promise<string>;
  /** From disk, and not stored. Refusal for anything but a readable file within the size limit. */
  read(path: string): Promise<{ bytes: Buffer; version: FileVersion } | null>;
  /** Does not follow a link, and takes a file of any size. */
  versionOnDisk(path: string): Promise<FileVersion | null>;
  /**
   * Keeps every `before`, then writes every stored `after` or none. Refusal if a `before` is not
   * what is on disk, or cannot be kept. Gives the last snapshot plus these changes.
   */
  apply(changes: FileChange[]): Promise<SnapshotId>;
  /**
   * `apply` for an undo or a redo. A folder that is older than the run stays even if it is left
   * empty, unless the run moved it there. A leftover that is written again is still a leftover, and
   * an ignored file is still ignored.
   */
  restore(changes: FileChange[], runStartedAt: number, folders?: FolderChange[]): Promise<void>;
  /** The new files among these that a folder, or a file in place of a folder, is in the way of. */
  blockedAmong(changes: Presence[]): Promise<string[]>;
  /**
   * To be called once the workspace's lock is held. Removes what a killed write left behind.
   * StoreError if the store is read-only.
   */
  prepareToWrite(): Promise<void>;

  /** Notes what the last snapshot does not hold, to tell afterwards what a process did. */
  survey(request: SurveyRequest): Promise<Survey>;
  /** Under this name or another. False if there is no such file. */
  wasMadeBefore(path: string, time: number): Promise<boolean>;

  /** Whether a snapshot would leave that path out. */
  isIgnored(path: string): Promise<boolean>;
  /**
   * Those of the changes that only an altered .gitignore made: the files themselves are as they
   * were at that time.
   */
  changesOfVisibility(changes: FileChange[], sinceMs: number): Promise<FileChange[]>;
  /**
   * This instance's snapshots hold that path from now on, even if it is ignored. `apply` does this
   * for its paths.
   */
  track(path: string): void;
  /**
   * What a test run left behind: while such a file is exactly `after`, every snapshot shows it as
   * `before`.
   */
  leaveOut(changes: FileChange[]): Promise<void>;
  /** Whether each of these is, on disk and in git's index, as the last commit has it. */
  isCommitted(paths: string[]): Promise<boolean>;

  /**
   * Lends a folder that holds that snapshot and its dependencies. Calls reuse one folder, so they
   * must not overlap. An abort rejects.
   */
  withScratch<T>(
    snapshot: SnapshotId,
    options: ScratchOptions,
    use: (copy: ScratchCopy) => Promise<T>,
  ): Promise<T>;
  dropScratch(): Promise<void>;

  /** Searches the files as last seen, secret and binary ones aside. Refusal for a bad pattern. */
  search(request: SearchRequest): Promise<SearchResult>;

  /** To be called under the workspace's lock. */
  collectGarbage(keep: { snapshots: SnapshotId[]; hashes: string[] }): Promise<void>;
}

/** What the tools that only look need of a set of files. */
export type Readable = Pick<Workspace, 'filesAt' | 'read' | 'search'>;
