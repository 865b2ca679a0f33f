import { realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { matchesAny } from '../../policy';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, ifReachable, statsOf, type FolderEntry } from '../disk/files';
import { childOf, parentsOf } from '../disk/names';
import { fileMode } from '../disk/platform';
import { mayMatchBelow } from './carry-globs';
import { type Collector, entryOf } from './collector';
import { type PossibleOutput, mayFeed, scriptSourcesOf } from './feeds';
import {
  isBuildFolder,
  isBuiltFile,
  isCacheOrLog,
  isCode,
  isGenerated,
  isInstalledFolder,
  isInstallRecord,
  isScriptAmongSource,
  isTestHook,
} from './kinds';
import type { Counterpart } from './layout';
import { ANY_SIZE, filesOfTree, MIB, type TreeFile, type TreeSize } from './tree';

const SMALL_FILE_BYTES = MIB;
const SMALL_FOLDER: TreeSize = { files: 500, bytes: 8 * MIB };
const GENERATED_FOLDER: TreeSize = { files: 5000, bytes: 128 * MIB };
const ALL_INPUTS: TreeSize = { files: 10_000, bytes: 192 * MIB };

export interface Choices {
  /** A folder's path ends in a slash. */
  ignoredAmong: (paths: string[]) => Promise<Set<string>>;
  carry: string[];
  changed: string[];
  knownOutput?: ReadonlySet<string>;
}

type Entry = FolderEntry & { path: string };
type Candidate = TreeFile & PossibleOutput;

/** An input is carried if there is room for it. What is needed is carried at any size. */
type Role = 'needed' | 'input' | 'output' | 'withheld';

const labelOf = ({ path, kind }: Entry): string => (kind === 'folder' ? `${path}/` : path);

/** Decides about all that the workspace holds besides its snapshot. */
export class IgnoredInputs {
  readonly #room = { ...ALL_INPUTS };
  readonly #root: string;

  constructor(
    private readonly collector: Collector,
    private readonly choices: Choices,
  ) {
    this.#root = collector.layout.root;
  }

  /** A file that is not ignored is newer than the snapshot, and stays out in silence. */
  async collect(): Promise<void> {
    const inPackages = (folder: string): boolean => folder.split('/').includes('node_modules');
    let folders = [...this.collector.source.folders].filter((folder) => !inPackages(folder));
    while (folders.length > 0) {
      const entries = await this.#nonSourceEntriesIn(folders);
      const ignored = await this.choices.ignoredAmong([
        ...entries.map(labelOf),
        ...folders.filter(isBuildPath).map((folder) => `${folder}/`),
      ]);
      for (const entry of entries.filter((entry) => ignored.has(labelOf(entry)))) {
        const isInBuildFolder = parentsOf(entry.path).some((folder) => ignored.has(`${folder}/`));
        if (entry.kind === 'folder') await this.#addFolder(entry, isInBuildFolder);
        else await this.#addFile(entry, isInBuildFolder);
      }
      folders = entries
        .filter((entry) => entry.kind === 'folder' && !ignored.has(labelOf(entry)))
        .map(({ path }) => path);
    }
  }

  /** Sorted, so that the same inputs fit into the room each time. */
  async #nonSourceEntriesIn(folders: string[]): Promise<Entry[]> {
    const { source } = this.collector;
    const found: Entry[] = [];
    await forEachLimited(folders, async (folder) => {
      const entries = await entriesOf(this.#root, folder);
      if (entries.length === 0 && !source.folders.has(folder)) {
        await this.collector.add(this.#counterpartOf(folder), 'folder');
      }
      for (const { name, kind } of entries) {
        const path = childOf(folder, name);
        const isSource = kind !== 'folder' && source.has(path);
        if (kind === 'special' || name === '.git' || isSource) continue;
        if (name === 'node_modules') {
          await this.collector.addPackages(this.#counterpartOf(path));
        } else if (!source.folders.has(path) && (!isCacheOrLog(name) || this.#isNamed(path))) {
          found.push({ name, kind, path });
        }
      }
    });
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  async #addFile(entry: Entry, isInBuildFolder: boolean): Promise<void> {
    const { path, name, kind } = entry;
    const stats = await statsOf(join(this.#root, path));
    if (!stats) return;
    const isProgram = stats.isFile() && fileMode(stats.mode) === 'executable';
    const looksBuilt = kind === 'link' ? isBuildFolder(name) : isProgram && !name.includes('.');
    const file = { path, kind, size: stats.size, isInBuildFolder: isInBuildFolder || looksBuilt };
    const mostBytes = isGenerated(path) ? GENERATED_FOLDER.bytes : SMALL_FILE_BYTES;
    await this.#addFiles(entry, [file], stats.size <= mostBytes);
  }

  async #addFolder(entry: Entry, isInBuildFolder: boolean): Promise<void> {
    const { path, name } = entry;
    const folder = this.#counterpartOf(path);
    const names = (await entriesOf(folder.source)).map((inner) => inner.name);
    if (isInstalledFolder(folder.source, names)) return this.collector.addPackages(folder);

    const isCache = names.includes('CACHEDIR.TAG');
    const isOutput = isInBuildFolder || isBuildFolder(name) || isCache;
    const most = mostOfFolder(path);
    const small = isCache ? undefined : await filesOfTree(folder.source, most, isCacheOrLog);
    const isNamedBelow = this.choices.carry.some((glob) => mayMatchBelow(glob, path));
    const all = isNamedBelow
      ? await filesOfTree(folder.source, ANY_SIZE, (inner) => inner === '.git')
      : small;
    if (!isOutput && !isTestHook(name)) await this.collector.add(folder, 'folder');
    if (!all) {
      this.collector.notCarried.push(labelOf(entry));
      if (isOutput && !isCache) this.collector.outputLeftOut.push(labelOf(entry));
      return;
    }

    const files = all.map((file) => ({
      ...file,
      path: childOf(path, file.path),
      isInBuildFolder: isOutput || parentsOf(file.path).some(isBuildPath),
    }));
    const isMissed = (file: Candidate): boolean =>
      this.#isNamed(file.path) || !file.path.split('/').some(isCacheOrLog);
    await this.#addFiles(entry, files.filter(isMissed), small !== undefined);
  }

  /** The files of one entry, under whose name they are reported. */
  async #addFiles(entry: Entry, files: Candidate[], isSmall: boolean): Promise<void> {
    const { collector } = this;
    const byRole: Record<Role, Candidate[]> = { needed: [], input: [], output: [], withheld: [] };
    for (const file of files) {
      if (!collector.source.has(file.path)) byRole[await this.#roleOf(file)].push(file);
    }
    const inputsFit = isSmall && this.#takeRoom(byRole.input);
    const taken = inputsFit ? [...byRole.needed, ...byRole.input] : byRole.needed;
    await forEachLimited(taken, ({ path, kind }) => collector.add(this.#counterpartOf(path), kind));

    for (const file of taken) {
      if (file.kind === 'file' && this.#mayBeOutput(file)) collector.possibleOutput.push(file.path);
    }

    const label = labelOf(entry);
    if (taken.length > 0) collector.carried.push(label);
    if (taken.length < Object.values(byRole).flat().length) collector.notCarried.push(label);
    if (byRole.output.length > 0) collector.outputLeftOut.push(label);
  }

  async #roleOf(file: Candidate): Promise<Role> {
    const { path, kind, isInBuildFolder } = file;
    const name = posix.basename(path);
    const isHook = path.split('/').some(isTestHook);
    if (isHook && !this.#isNamed(path)) return 'withheld';
    if (kind === 'link' && (await this.#leadsToSource(path))) return 'needed';
    if (this.choices.knownOutput?.has(path)) return 'output';
    if (this.choices.changed.some((source) => mayFeed(source, file))) return 'output';
    if (this.#isNamed(path) || isInstallRecord(path)) return 'needed';
    if (isInBuildFolder || scriptSourcesOf(path).some(this.collector.source.has)) return 'output';
    if (isGenerated(path) || isScriptAmongSource(path)) return 'input';
    return isBuiltFile(name) ? 'output' : 'input';
  }

  /** Compiled or generated code, or code that is named like a file of the source. */
  #mayBeOutput({ path, isInBuildFolder }: Candidate): boolean {
    const name = posix.basename(path);
    if (isInBuildFolder || isBuiltFile(name)) return true;
    if (!isCode(name) || name === '__init__.py') return false;
    const { folders, has } = this.collector.source;
    return isGenerated(path) || [...folders].some((folder) => has(childOf(folder, name)));
  }

  async #leadsToSource(link: string): Promise<boolean> {
    const target = await ifReachable(realpath(join(this.#root, link)));
    if (target === undefined) return false;
    const { source } = this.collector;
    const path = this.collector.nameOf(target);
    return source.has(path) || source.folders.has(path);
  }

  #isNamed(path: string): boolean {
    return matchesAny(path, this.choices.carry);
  }

  #takeRoom(files: TreeFile[]): boolean {
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    if (files.length > this.#room.files || bytes > this.#room.bytes) return false;
    this.#room.files -= files.length;
    this.#room.bytes -= bytes;
    return true;
  }

  #counterpartOf(path: string): Counterpart {
    return entryOf({ source: this.#root, place: this.collector.layout.rootPlace }, path);
  }
}

/** A larger ignored folder is left out, unless `carry` names it. */
export function mostOfFolder(path: string): TreeSize {
  return isGenerated(`${path}/`) ? GENERATED_FOLDER : SMALL_FOLDER;
}

function isBuildPath(folder: string): boolean {
  return isBuildFolder(posix.basename(folder));
}
