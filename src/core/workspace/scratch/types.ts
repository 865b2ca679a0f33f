export interface ScratchOptions {
  /** Globs of ignored files that the tests need, besides the inputs that are always carried. */
  carry: string[];
  /**
   * The source files that the change under test touches. What they may feed is carried into no
   * copy. By default, the files in which the snapshot differs from the workspace.
   */
  changed?: string[];
  /** Ignored files that a build has been seen to make. None is carried, even if `carry` names it. */
  knownOutput?: ReadonlySet<string>;
  /** Names what a build depends on. Output that was kept under this key is put back. */
  outputKey?: string;
  /** For a run that no sandbox guards: packages are copied, not hard-linked, if they are few. */
  hasPrivatePackages?: boolean;
  signal: AbortSignal;
}

/** A folder of the copy whose files are hard links. Both paths are absolute. */
export interface LinkedPackages {
  copy: string;
  original: string;
}

/** Listed paths are relative to the root, and sorted. A folder ends with a slash. */
export interface ScratchCopy {
  /** Holds all of the copy, with the folders beside the repository that it depends on. */
  folder: string;
  /** The counterpart of the repository's top. */
  top: string;
  /** The counterpart of the workspace. */
  root: string;
  /** A write in place in one of these reaches the original, unless a sandbox stops it. */
  linkedPackages: LinkedPackages[];
  /** All that the workspace has and the copy lacks. */
  notCarried: string[];
  /** Of those, what a build makes. */
  outputLeftOut: string[];
  /** The ignored files and folders that were taken from the workspace, packages aside. */
  carried: string[];
  /** The carried files that a build may have made from the project's source. */
  possibleOutput: string[];
  /** Whether the output that was kept under `outputKey` is in place. */
  hasOutput: boolean;
  /** To be called after a build: keeps what it wrote under `outputKey`, until the copy is dropped. */
  keepOutput(): Promise<void>;
  /** The workspace's installed files that were written in place since the copy was lent. */
  writtenPackageFiles(): Promise<string[]>;
}
