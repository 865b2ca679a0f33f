import { join, posix } from 'node:path';
import { matchesAny } from '../../policy';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf, type FolderEntry } from '../disk/files';
import { childOf, parentsOf } from '../disk/names';
import { fileMode } from '../disk/platform';
import { filesOfTree, type Collector } from './collector';
import { isBuildFolder, isBuiltFile, isInstalledFolder, isCacheOrLog, isTestHook } from './kinds';

const MIB = 1024 * 1024;
export const SMALL_FILE_BYTES = MIB;
const SMALL_FOLDER = { files: 500, bytes: 8 * MIB };
const ALL_SMALL_INPUTS = { files: 5000, bytes: 64 * MIB };
const ANY_SIZE = { files: Infinity, bytes: Infinity };

export interface Surroundings {
  /** The folders that hold files of a snapshot, the root among them. */
  sourceFolders: ReadonlySet<string>;
  /** Whether snapshots decide about that file. */
  isSource: (path: string) => boolean;
  /** A folder's path ends in a slash. */
  ignoredAmong: (paths: string[]) => Promise<Set<string>>;
  carry: string[];
}

type Entry = FolderEntry & { path: string };

const labelOf = ({ path, kind }: Entry): string => (kind === 'folder' ? `${path}/` : path);

/**
 * Decides about all that the workspace holds besides its snapshot: dependencies are linked, small
 * inputs copied, and the rest named.
 */
export class IgnoredInputs {
  readonly #notCarried: string[] = [];
  readonly #room = { ...ALL_SMALL_INPUTS };
  readonly #root: string;

  constructor(
    private readonly collector: Collector,
    private readonly around: Surroundings,
  ) {
    this.#root = collector.layout.root;
  }

  /**
   * Gives what is not carried. A file that is not ignored is newer than the snapshot, and stays out
   * in silence.
   */
  async collect(): Promise<string[]> {
    const inPackages = (folder: string): boolean => folder.split('/').includes('node_modules');
    let folders = [...this.around.sourceFolders].filter((folder) => !inPackages(folder));
    while (folders.length > 0) {
      const entries = await this.#nonSourceEntriesIn(folders);
      const sourceFolders = folders.filter(
        (folder) => folder !== '' && isBuildFolder(posix.basename(folder)),
      );
      const ignored = await this.around.ignoredAmong([
        ...entries.map(labelOf),
        ...sourceFolders.map((folder) => `${folder}/`),
      ]);
      for (const entry of entries.filter((entry) => ignored.has(labelOf(entry)))) {
        await this.#decide(
          entry,
          parentsOf(entry.path).some((folder) => ignored.has(`${folder}/`)),
        );
      }
      folders = entries
        .filter((entry) => entry.kind === 'folder' && !ignored.has(labelOf(entry)))
        .map(({ path }) => path);
    }
    return this.#notCarried;
  }

  /** Sorted, so that the same inputs fit into the room each time. */
  async #nonSourceEntriesIn(folders: string[]): Promise<Entry[]> {
    const { sourceFolders, isSource, carry } = this.around;
    const found: Entry[] = [];
    await forEachLimited(folders, async (folder) => {
      const entries = await entriesOf(this.#root, folder);
      if (entries.length === 0 && !sourceFolders.has(folder)) {
        this.collector.extras.set(this.#placeOf(folder), { kind: 'folder' });
      }
      for (const { name, kind } of entries) {
        const path = childOf(folder, name);
        if (kind === 'special' || name === '.git' || (kind !== 'folder' && isSource(path))) {
          continue;
        }
        if (name === 'node_modules') {
          await this.collector.addNodeModules(join(this.#root, path), this.#placeOf(path));
        } else if (!sourceFolders.has(path) && (!isCacheOrLog(name) || matchesAny(path, carry))) {
          found.push({ name, kind, path });
        }
      }
    });
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  async #decide(entry: Entry, isInBuildFolder: boolean): Promise<void> {
    const isWhole =
      entry.kind === 'folder'
        ? await this.#addFolder(entry, isInBuildFolder)
        : await this.#addFile(entry, isInBuildFolder);
    if (!isWhole) this.#notCarried.push(labelOf(entry));
  }

  async #addFile({ path, name, kind }: Entry, isInBuildFolder: boolean): Promise<boolean> {
    if (!matchesAny(path, this.around.carry)) {
      const stats = await statsOf(join(this.#root, path));
      const isProgram =
        stats?.isFile() && fileMode(stats.mode) === 'executable' && !name.includes('.');
      if (
        !stats ||
        isInBuildFolder ||
        isProgram ||
        isBuiltFile(name) ||
        isTestHook(name) ||
        (kind === 'link' && isBuildFolder(name))
      ) {
        return false;
      }
      if (stats.size > SMALL_FILE_BYTES || !this.#takeRoom([stats])) return false;
    }
    await this.#add(path, kind);
    return true;
  }

  async #addFolder({ path, name }: Entry, isInBuildFolder: boolean): Promise<boolean> {
    const source = join(this.#root, path);
    const names = (await entriesOf(source)).map((entry) => entry.name);
    if (isInstalledFolder(name, names)) {
      await this.#add(path, 'folder');
      return true;
    }
    const isOutput =
      isInBuildFolder || isBuildFolder(name) || isTestHook(name) || names.includes('CACHEDIR.TAG');
    const small = isOutput ? undefined : await filesOfTree(source, SMALL_FOLDER, isCacheOrLog);
    const inputs = small?.filter(
      (file) => !isBuiltFile(posix.basename(file.path)) && !parentsOf(file.path).some(isBuildPath),
    );
    const carried = new Set(
      inputs && this.#takeRoom(inputs) ? inputs.map((file) => file.path) : [],
    );
    const { carry } = this.around;
    const all = carry.some((glob) => mayMatchBelow(glob, path))
      ? await filesOfTree(source, ANY_SIZE, (child) => child === '.git')
      : small;
    const wanted =
      all?.filter(
        (file) => carried.has(file.path) || matchesAny(childOf(path, file.path), carry),
      ) ?? [];
    if (!isOutput) this.collector.extras.set(this.#placeOf(path), { kind: 'folder' });
    await forEachLimited(wanted, (file) => this.#add(childOf(path, file.path), file.kind));
    const taken = new Set(wanted.map((file) => file.path));
    return (small ?? all)?.every((file) => taken.has(file.path)) ?? false;
  }

  async #add(path: string, kind: FolderEntry['kind']): Promise<void> {
    if (!this.around.isSource(path)) {
      await this.collector.add(join(this.#root, path), this.#placeOf(path), kind);
    }
  }

  #takeRoom(files: { size: number }[]): boolean {
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    if (files.length > this.#room.files || bytes > this.#room.bytes) return false;
    this.#room.files -= files.length;
    this.#room.bytes -= bytes;
    return true;
  }

  #placeOf(path: string): string {
    return childOf(this.collector.layout.rootPlace, path);
  }
}

function isBuildPath(folder: string): boolean {
  return isBuildFolder(posix.basename(folder));
}

/** Spares the walk through a large folder when the glob starts somewhere else. */
function mayMatchBelow(glob: string, folder: string): boolean {
  const fixed = /^[^*?[{(!@+\\]*/.exec(glob.replace(/^\.?\//, ''))?.[0] ?? '';
  return fixed.startsWith(`${folder}/`) || `${folder}/`.startsWith(fixed);
}
