import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { codeOf, fullTemporaryFolder, messageOf, StoreError } from '../../domain/errors';
import { removeAfterExit } from '../../process';
import type { Repository } from '../git/repository';
import { ignoredAmong } from '../scan/area';
import type { Scan } from '../scan/scanner';
import type { Contents } from '../store/contents';
import type { Manifest } from '../store/manifest';
import { type Beside, findBeside } from './beside';
import { BulkCheckout } from './bulk-checkout';
import { Collector, entryOf } from './collector';
import { Filler } from './filler';
import { gitFolderOf, type GitFolder } from './git-folder';
import { IgnoredInputs } from './ignored-inputs';
import { KeptOutput } from './kept-output';
import { folderAbove, holds, Layout } from './layout';
import { Mirror } from './mirror';
import { collectCarried, collectLinkedFolders, collectOuterFolders } from './outer-folders';
import { PackageLister } from './package-lister';
import { PackageMirror } from './package-mirror';
import { foldersOf, Plan } from './plan';
import { readSnapshotFiles } from './snapshot-files';
import { makeTemporary, parentForCopy, removeTree } from './temporary';
import type { ScratchCopy, ScratchOptions } from './types';

/** Copying takes about a second for each 1,500 files. */
const MOST_PRIVATE_FILES = 2000;

/** What lasts from one test run to the next. */
interface Copy {
  layout: Layout;
  mirror: Mirror;
  lister: PackageLister;
  packages: PackageMirror;
  output: KeptOutput;
  gitFolder?: GitFolder;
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
 * One copy of the workspace in a temporary folder, where tools cannot find the real one among its
 * parents.
 */
export class Scratch {
  #copy: Copy | undefined;
  #parent: string | undefined;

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
      throw copyError(this.#parent ?? tmpdir(), error);
    }
  }

  /** What cannot be removed now, because a process still holds it, goes when we exit. */
  async drop(): Promise<void> {
    const copy = this.#copy;
    this.#copy = undefined;
    if (copy) await removeTree(copy.layout.temporary, '').then(copy.cancelRemoval, () => undefined);
  }

  async #prepare(source: ScratchSource, options: ScratchOptions): Promise<ScratchCopy> {
    const { root, contents } = this;
    const { manifest, scan, isTracked } = source;
    const { carry, outputKey, signal } = options;
    const git = scan.areas[0]?.git;
    const top = git?.repository.top ?? root;
    const versions = { snapshot: manifest, onDisk: scan.manifest };
    const { manifests, links } = await readSnapshotFiles(root, versions, contents);
    const beside = await findBeside({ top, root, manifests, carry });
    const copy = await this.#copyWithRoomFor(beside, top, git?.repository);
    const { layout } = copy;

    const snapshotFolders = await foldersOf(manifest);
    const folders = new Set([...snapshotFolders, ...(await foldersOf(scan.manifest))]);
    const has = (path: string): boolean =>
      isTracked(path) || (scan.manifest.get(path) ?? manifest.get(path)) !== null;
    const collector = new Collector(layout, { folders, has }, copy.lister);
    await collectOuterFolders(collector, beside);
    await new IgnoredInputs(collector, {
      carry,
      changed: options.changed ?? manifest.changesTo(scan.manifest).map(({ path }) => path),
      knownOutput: options.knownOutput,
      ignoredAmong: (paths) => ignoredAmong(root, scan.areas, paths),
    }).collect();
    await collectCarried(collector, beside.carryStarts, carry);
    for (const [path, text] of links) {
      const link = entryOf({ source: root, place: layout.rootPlace }, path);
      links.set(path, await collector.links.textFor(link, text));
    }
    await collectLinkedFolders(collector);

    const output = outputKey === undefined ? undefined : copy.output.get(outputKey);
    const extras = [collector.extras, copy.gitFolder?.extras, output].flatMap((part) => [
      ...(part ?? []),
    ]);
    const plan = new Plan(layout.rootPlace, manifest, snapshotFolders, new Map(extras));
    const bulk = git && new BulkCheckout(layout, git.repository, git.index.manifest);
    const filler = new Filler(layout, { contents, bulk, links, carry }, signal);
    const packageFolders = collector.packageFolders.filter(({ place }) => plan.isInPackages(place));
    const packageFiles = packageFolders.reduce((sum, { files }) => sum + files.length, 0);
    if (options.hasPrivatePackages && packageFiles <= MOST_PRIVATE_FILES) {
      copy.packages.stopLinking();
    }
    const leftOut = await copy.mirror.sync(plan, signal, async (intact) => {
      await copy.packages.sync(packageFolders, collector.links, signal);
      return filler.fill(plan, intact);
    });
    collector.notCarried.push(...leftOut);
    if (copy.gitFolder?.hasHistory === false) collector.notCarried.push('.git/');
    return { ...lend(copy, collector, outputKey), hasOutput: output !== undefined };
  }

  /** The copy is made anew if the project has come to need a folder that is further up. */
  async #copyWithRoomFor(beside: Beside, top: string, repository?: Repository): Promise<Copy> {
    const starts = beside.carryStarts.map((start) =>
      holds(start, top) ? join(start, '*') : start,
    );
    const base = folderAbove(top, [...beside.projects, ...beside.archives.map(dirname), ...starts]);
    if (this.#copy && holds(this.#copy.layout.base, base)) return this.#copy;

    await this.drop();
    this.#parent = await parentForCopy(top, this.root);
    const temporary = await makeTemporary(this.#parent, this.root);
    const layout = new Layout(temporary, { base, top, root: this.root });
    const cancelRemoval = removeAfterExit(layout.temporary);
    this.#copy = {
      layout,
      mirror: new Mirror(layout),
      lister: new PackageLister(),
      packages: new PackageMirror(layout),
      output: new KeptOutput(layout),
      gitFolder: repository && (await gitFolderOf(repository, layout)),
      cancelRemoval,
    };
    return this.#copy;
  }
}

function lend(
  { layout, mirror, packages, output }: Copy,
  collector: Collector,
  outputKey: string | undefined,
): Omit<ScratchCopy, 'hasOutput'> {
  const lentAt = mirror.syncedAt;
  return {
    folder: layout.temporary,
    top: layout.pathOf(layout.topPlace),
    root: layout.pathOf(layout.rootPlace),
    linkedPackages: collector.installs
      .filter(({ place }) => packages.hasHardLinksBelow(place))
      .map(({ source, place }) => ({ copy: layout.pathOf(place), original: source })),
    notCarried: collector.notCarried.sort(),
    outputLeftOut: collector.outputLeftOut.sort(),
    carried: collector.carried.sort(),
    possibleOutput: collector.possibleOutput.sort(),
    async keepOutput() {
      if (outputKey === undefined) return;
      // A build that changes the snapshot's files or the packages has to run each time.
      const written = await mirror.writtenBesideSnapshot();
      if (written && !(await packages.wasAltered())) await output.keep(outputKey, written);
    },
    async writtenPackageFiles() {
      const files = await packages.writtenSince(lentAt);
      // A file that has become source was edited in the workspace meanwhile.
      const paths = files.map((file) => collector.nameOf(file));
      const written = paths.filter((path) => !collector.source.has(path));
      // The next run would write them again, and so make the evidence stale each time.
      if (written.length > 0) packages.stopLinking();
      return written.sort();
    },
  };
}

function copyError(parent: string, error: unknown): StoreError {
  const message = `Cannot make a copy of the workspace in ${parent}: ${messageOf(error)}`;
  return fullTemporaryFolder(parent, error) ?? new StoreError(message);
}
