import type { Stats } from 'node:fs';
import { codeOf, messageOf, Refusal, StoreError } from '../domain/errors';
import { sameVersion, type FileChange, type FileVersion } from '../domain/files';
import { entriesOf, isOlderThan, signatureOf, statsBelow } from './disk/files';
import { childOf, parentsOf } from './disk/names';
import { refuseUnsafe } from './disk/resolve';
import { putFile, removeEmptyParents, removeFile } from './disk/write';
import type { Contents } from './store/contents';
import type { Keeper } from './store/keeper';
import type { Temporaries } from './store/temporaries';

export interface TransactionParts {
  root: string;
  contents: Contents;
  keeper: Keeper;
  temporaries: Temporaries;
}

/** A file as it was when the store took its copy. */
interface KeptFile {
  version: FileVersion;
  signature: string;
}

/**
 * All the changes or none. It checks everything first, and stores each file that it will remove or
 * replace. If a write fails all the same, it takes the others back.
 */
export class Transaction {
  readonly #statsOf: (path: string) => Promise<Stats | undefined>;
  readonly #removed: Set<string>;
  /** Folders that were there before, and so outlast a rollback. */
  readonly #oldFolders = new Set<string>();
  readonly #kept = new Map<string, KeptFile>();
  readonly #started: FileChange[] = [];

  /** A folder that the changes leave empty goes, unless it is older than `sparesFoldersBefore`. */
  constructor(
    private readonly parts: TransactionParts,
    private readonly changes: FileChange[],
    private readonly sparesFoldersBefore = 0,
  ) {
    this.#statsOf = statsBelow(parts.root);
    this.#removed = new Set(
      changes.filter(({ before, after }) => before && !after).map(({ path }) => path),
    );
  }

  /**
   * `record` runs between the checks and the first write, so that a store that cannot be written
   * stops the change.
   */
  async run<T>(record: () => Promise<T>): Promise<T> {
    const { root, contents, temporaries } = this.parts;
    this.#checkPaths();
    for (const change of this.changes) await this.#checkAndKeep(change);

    const real = this.changes.filter(({ before, after }) => !sameVersion(before, after));
    // Only now, since the bytes of a file that moves may have come to the store just above.
    for (const { path, after } of real) {
      if (after) await contents.require(after.hash, path);
    }
    const recorded = await record();

    // Removals go first: they may make room, for a folder where a file was or for a name in another
    // case.
    const removals = real.filter(({ after }) => !after);
    const writes = real.filter(({ after }) => after);
    const paths = real.map(({ path }) => path);
    await temporaries.during(paths, (name) => this.#writeAll([...removals, ...writes], name));

    for (const { path } of removals) {
      await removeEmptyParents(root, path, (_, stats) =>
        isOlderThan(stats, this.sparesFoldersBefore),
      );
    }
    return recorded;
  }

  #checkPaths(): void {
    const seen = new Set<string>();
    const written = new Set(this.changes.filter(({ after }) => after).map(({ path }) => path));
    for (const { path, after } of this.changes) {
      refuseUnsafe(path);
      if (seen.has(path)) throw new Refusal(`${path} is changed twice.`, 'Change each file once.');
      seen.add(path);
      const clash = after && parentsOf(path).find((parent) => written.has(parent));
      if (clash) {
        throw new Refusal(
          `${clash} cannot be both a file and the folder of ${path}.`,
          'Choose another path.',
        );
      }
    }
  }

  async #checkAndKeep({ path, before, after }: FileChange): Promise<void> {
    const { keeper } = this.parts;
    const stats = await this.#statsOf(path);
    const found = stats && (await keeper.find(path, stats));
    if (!sameVersion(found?.version ?? null, before)) throw changedMeanwhile(path);
    if (found) {
      const version = await keeper.keep(found);
      this.#kept.set(path, { version, signature: signatureOf(found.stats) });
    } else if (after) {
      await this.#checkRoom(path, stats);
    }
  }

  async #checkRoom(path: string, stats: Stats | undefined): Promise<void> {
    if (stats && !(stats.isDirectory() && (await this.#willBeEmpty(path)))) {
      throw new Refusal(`${path} exists and is not a file.`, 'Choose another path.');
    }
    for (const parent of parentsOf(path)) {
      const found = await this.#statsOf(parent);
      if (found?.isDirectory()) this.#oldFolders.add(parent);
      else if (found && !this.#removed.has(parent)) {
        throw new Refusal(`${parent} is not a folder.`, `Choose another path for ${path}.`);
      }
    }
  }

  async #willBeEmpty(folder: string): Promise<boolean> {
    if (![...this.#removed].some((path) => path.startsWith(`${folder}/`))) return false;
    return this.#holdsOnlyRemovedFiles(folder);
  }

  async #holdsOnlyRemovedFiles(folder: string): Promise<boolean> {
    for (const { name, kind } of await entriesOf(this.parts.root, folder)) {
      const path = childOf(folder, name);
      const goes =
        kind === 'folder' ? await this.#holdsOnlyRemovedFiles(path) : this.#removed.has(path);
      if (!goes) return false;
    }
    return true;
  }

  async #writeAll(changes: FileChange[], temporaryName: string): Promise<void> {
    for (const change of changes) {
      try {
        await this.#refuseLateChange(change);
        this.#started.push(change);
        await this.#write(change.path, change.after, temporaryName);
      } catch (error) {
        const stuck = await this.#rollBack(temporaryName);
        throw this.#failure(change.path, error, stuck);
      }
    }
  }

  /** Storing large files takes a while, and what was saved meanwhile has no copy. */
  async #refuseLateChange({ path, before, after }: FileChange): Promise<void> {
    const { root, keeper } = this.parts;
    const stats = await statsBelow(root)(path);
    if (!stats || signatureOf(stats) === this.#kept.get(path)?.signature) return;
    const version = (await keeper.find(path, stats))?.version ?? null;
    // The write to one name of a hard link shows under the other.
    if (!sameVersion(version, before) && !sameVersion(version, after)) throw changedMeanwhile(path);
  }

  async #write(path: string, version: FileVersion | null, temporaryName: string): Promise<void> {
    const { root, contents, keeper } = this.parts;
    if (!version) return removeFile(root, path);
    const content = await contents.require(version.hash, path);
    await putFile(root, path, { ...version, content }, temporaryName);
    if (!Buffer.isBuffer(content)) await keeper.noteRestored(path, version);
  }

  /** Gives the paths that could not be put back. */
  async #rollBack(temporaryName: string): Promise<string[]> {
    const stuck: string[] = [];
    for (const { path } of this.#started.toReversed()) {
      await this.#putBack(path, temporaryName).catch(() => stuck.push(path));
    }
    return stuck;
  }

  async #putBack(path: string, temporaryName: string): Promise<void> {
    const { root, keeper } = this.parts;
    const original = this.#kept.get(path)?.version ?? null;
    const present = (await keeper.find(path))?.version ?? null;
    if (!sameVersion(present, original)) await this.#write(path, original, temporaryName);
    if (!original) await removeEmptyParents(root, path, (folder) => this.#oldFolders.has(folder));
  }

  #failure(path: string, error: unknown, stuck: string[]): Error {
    const reason = `${path} could not be written (${codeOf(error) ?? messageOf(error)})`;
    if (stuck.length > 0) {
      return new StoreError(
        `${reason}, and ${stuck.join(', ')} in ${this.parts.root} could not be put back.`,
      );
    }
    if (error instanceof Refusal || error instanceof StoreError) return error;
    return new Refusal(
      `${reason}, so nothing was changed.`,
      'It may be read-only or locked, or the disk may be full. Ask the user.',
    );
  }
}

function changedMeanwhile(path: string): Refusal {
  return new Refusal(
    `${path} has changed since it was read, so nothing was written.`,
    'Read it again, then repeat the edit.',
  );
}
