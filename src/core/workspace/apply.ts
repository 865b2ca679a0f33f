import type { Stats } from 'node:fs';
import { codeOf, messageOf, Refusal, StoreError } from '../domain/errors';
import { sameVersion, type FileChange, type FileVersion } from '../domain/files';
import { entriesOf, inspect, statsBelow } from './disk/files';
import { childOf, onDisk, parentsOf } from './disk/names';
import { refuseUnsafe } from './disk/resolve';
import { putFile, removeEmptyParents, removeFile } from './disk/write';
import type { Contents } from './store/contents';

/**
 * All the changes or none. It checks everything first, and takes its own writes back if one fails
 * all the same.
 */
export class Transaction {
  readonly #statsOf: (path: string) => Promise<Stats | undefined>;
  readonly #removed: Set<string>;
  /** Folders that were there before, and so outlast a rollback. */
  readonly #oldFolders = new Set<string>();
  readonly #started: FileChange[] = [];

  constructor(
    private readonly root: string,
    private readonly contents: Contents,
    private readonly changes: FileChange[],
  ) {
    this.#statsOf = statsBelow(root);
    this.#removed = new Set(
      changes.filter(({ before, after }) => before && !after).map(({ path }) => path),
    );
  }

  /**
   * `record` runs between the checks and the first write, so that a store that cannot be written
   * stops the change.
   */
  async run<T>(record: () => Promise<T>): Promise<T> {
    this.#checkPaths();
    for (const change of this.changes) await this.#check(change);
    const recorded = await record();
    // Removals go first: they may make room, for a folder where a file was or for a name in another
    // case.
    const real = this.changes.filter(({ before, after }) => !sameVersion(before, after));
    const removals = real.filter(({ after }) => !after);
    const writes = real.filter(({ after }) => after);
    for (const change of [...removals, ...writes]) {
      await this.#write(change).catch((error: unknown) => this.#rollBack(change.path, error));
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

  async #check({ path, before, after }: FileChange): Promise<void> {
    const stats = await this.#statsOf(path);
    const found = await inspect(onDisk(this.root, path), stats);
    if (!sameVersion(found?.version ?? null, before)) {
      throw new Refusal(
        `${path} has changed since it was read, so nothing was written.`,
        'Read it again, then repeat the edit.',
      );
    }
    if (after && !found) await this.#checkRoom(path, stats);
    if (found?.bytes) await this.contents.objects.put(found.bytes, found.version.hash);
    if (after) await this.contents.require(after.hash, path);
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
    for (const { name, kind } of await entriesOf(this.root, folder)) {
      const path = childOf(folder, name);
      const goes =
        kind === 'folder' ? await this.#holdsOnlyRemovedFiles(path) : this.#removed.has(path);
      if (!goes) return false;
    }
    return true;
  }

  async #write(change: FileChange): Promise<void> {
    this.#started.push(change);
    if (change.after) return this.#put(change.path, change.after);
    await removeFile(this.root, change.path);
    await removeEmptyParents(this.root, change.path, this.#oldFolders);
  }

  async #put(path: string, version: FileVersion): Promise<void> {
    await putFile(this.root, path, await this.contents.load(version.hash, path), version.mode);
  }

  async #rollBack(failedPath: string, error: unknown): Promise<never> {
    const stuck: string[] = [];
    for (const change of this.#started.toReversed()) {
      await this.#restore(change).catch(() => stuck.push(change.path));
    }
    const reason = `${failedPath} could not be written (${codeOf(error) ?? messageOf(error)})`;
    if (stuck.length > 0) {
      throw new StoreError(
        `${reason}, and ${stuck.join(', ')} in ${this.root} could not be put back.`,
      );
    }
    throw new Refusal(
      `${reason}, so nothing was changed.`,
      'It may be read-only or locked, or the disk may be full. Ask the user.',
    );
  }

  async #restore({ path, before }: FileChange): Promise<void> {
    const found = await inspect(onDisk(this.root, path), await statsBelow(this.root)(path));
    if (before) {
      if (!sameVersion(found?.version ?? null, before)) await this.#put(path, before);
      return;
    }
    if (found) await removeFile(this.root, path);
    await removeEmptyParents(this.root, path, this.#oldFolders);
  }
}
