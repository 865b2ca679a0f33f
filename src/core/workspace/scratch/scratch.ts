import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { codeOf, messageOf, StoreError } from '../../domain/errors';
import { removeAfterExit } from '../../process';
import type { Repository } from '../git/repository';
import { ignoredAmong } from '../scan/area';
import type { Scan } from '../scan/scanner';
import type { Contents } from '../store/contents';
import type { Manifest } from '../store/manifest';
import type { ScratchCopy, ScratchOptions } from './types';
import { BulkCheckout } from './bulk-checkout';
import { Collector } from './collector';
import { Filler } from './filler';
import { collectGitFolder } from './git-folder';
import { IgnoredInputs } from './ignored-inputs';
import { isBuildFolder, isBuiltFile } from './kinds';
import { Layout, type Extras } from './layout';
import { Mirror } from './mirror';
import { collectParents } from './parents';
import { foldersOf, Plan } from './plan';
import { makeTemporary, removeTree } from './temporary';

interface Copy {
  mirror: Mirror;
  /** The copy's own .git, which is gathered once. */
  gitFolder: Extras;
  hasHistory: boolean;
  cancelRemoval: () => void;
}

export interface ScratchSource {
  manifest: Manifest;
  /** The workspace as last seen. */
  scan: Scan;
  /** Paths that snapshots decide about, even where neither manifest has them. */
  isTracked: (path: string) => boolean;
}

/**
 * One copy of the workspace in the system's temporary folder, where tools cannot find the real one
 * among its parents.
 */
export class Scratch {
  #copy: Copy | undefined;

  constructor(
    private readonly root: string,
    private readonly contents: Contents,
  ) {}

  /** Rejects with the signal's reason once that is aborted. */
  async prepare(source: ScratchSource, options: ScratchOptions): Promise<ScratchCopy> {
    try {
      options.signal.throwIfAborted();
      return await this.#prepare(source, options);
    } catch (error) {
      if (options.signal.aborted || codeOf(error) === undefined) throw error;
      throw new StoreError(
        `Cannot make a copy of the workspace in ${tmpdir()}: ${messageOf(error)}`,
      );
    }
  }

  /** What cannot be removed now, because a process still holds it, goes when we exit. */
  async drop(): Promise<void> {
    const copy = this.#copy;
    this.#copy = undefined;
    if (copy) {
      await removeTree(copy.mirror.layout.temporary, '').then(copy.cancelRemoval, () => undefined);
    }
  }

  async #prepare(
    { manifest, scan, isTracked }: ScratchSource,
    { carry, signal }: ScratchOptions,
  ): Promise<ScratchCopy> {
    const git = scan.areas[0]?.git;
    const repository = git?.repository;
    this.#copy ??= await this.#create(repository);
    const { mirror, gitFolder, hasHistory } = this.#copy;
    const { layout } = mirror;
    const snapshotFolders = await foldersOf(manifest);
    const sourceFolders = new Set([...snapshotFolders, ...(await foldersOf(scan.manifest))]);
    const collector = new Collector(layout, sourceFolders);
    const inputs = new IgnoredInputs(collector, {
      sourceFolders,
      carry,
      isSource: (path) =>
        isTracked(path) || (scan.manifest.get(path) ?? manifest.get(path)) !== null,
      ignoredAmong: (paths) => ignoredAmong(this.root, scan.areas, paths),
    });
    const [leftOut] = await Promise.all([inputs.collect(), collectParents(collector, repository)]);
    const plan = new Plan(
      layout.rootPlace,
      manifest,
      snapshotFolders,
      new Map([...collector.extras, ...gitFolder]),
    );
    const bulk = git && new BulkCheckout(layout, git.repository, git.index.manifest);
    const missing = await mirror.sync(
      plan,
      new Filler(layout, this.contents, bulk, signal),
      signal,
    );
    return {
      folder: layout.temporary,
      top: join(layout.temporary, layout.topPlace),
      root: join(layout.temporary, layout.rootPlace),
      linkedPackages: [],
      outputLeftOut: leftOut.filter((path) => isBuildFolder(basename(path)) || isBuiltFile(path)),
      carried: [],
      hasOutput: false,
      keepOutput: () => Promise.resolve(),
      writtenPackageFiles: () => Promise.resolve([]),
      notCarried: [...leftOut, ...missing, ...(hasHistory ? [] : ['.git/'])].sort(),
    };
  }

  async #create(repository: Repository | undefined): Promise<Copy> {
    const layout = new Layout(await makeTemporary(), repository?.top ?? this.root, this.root);
    const cancelRemoval = removeAfterExit(layout.temporary);
    const collector = new Collector(layout, new Set());
    const hasHistory = !repository || (await collectGitFolder(collector, repository));
    return { mirror: new Mirror(layout), gitFolder: collector.extras, hasHistory, cancelRemoval };
  }
}
