import type { Stats } from 'node:fs';
import { codeOf, messageOf, Refusal, StoreError } from '../domain/errors';
import {
  presenceOf,
  sameVersion,
  type FileChange,
  type FileVersion,
  type FolderChange,
} from '../domain/files';
import { madeAt, signatureOf, statsBelow } from './disk/files';
import { parentsOf } from './disk/names';
import { refuseUnsafe } from './disk/resolve';
import { makeParents, putFile, removeEmptyParents, removeFile } from './disk/write';
import { Room } from './room';
import type { Contents } from './store/contents';
import type { Keeper } from './store/keeper';
import type { Temporaries } from './store/temporaries';

export interface TransactionParts {
  root: string;
  contents: Contents;
  keeper: Keeper;
  temporaries: Temporaries;
}

/** What an undo or a redo knows of folders. */
export interface FolderRules {
  /** A folder that the changes leave empty stays if it had its name before this time. */
  sparedBefore: number;
  changes: FolderChange[];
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
  readonly #room: Room;
  readonly #folderPermissions: Map<string, number>;
  /** Folders that were there before, and so outlast a rollback. */
  readonly #oldFolders = new Set<string>();
  readonly #kept = new Map<string, KeptFile>();
  readonly #started: FileChange[] = [];

  constructor(
    private readonly parts: TransactionParts,
    private readonly changes: FileChange[],
    private readonly folders?: FolderRules,
  ) {
    this.#statsOf = statsBelow(parts.root);
    this.#room = new Room(parts.root, changes.map(presenceOf));
    this.#folderPermissions = new Map(
      folders?.changes.map(({ path, permissions }) => [path, permissions]),
    );
  }

  /** `record` ends before the first write, so that a store that cannot be written stops the change. */
  async run<T>(record: () => Promise<T>): Promise<T> {
    const { root, temporaries } = this.parts;
    this.#checkPaths();
    const real = this.changes.filter(({ before, after }) => !sameVersion(before, after));
    const preparing = this.#prepare(real);
    const recording = record();
    // Neither may go on once the other has failed.
    await Promise.allSettled([preparing, recording]);
    await preparing;
    const recorded = await recording;

    // Removals go first: they may make room, for a folder where a file was or for a name in another
    // case.
    const removals = real.filter(({ after }) => !after);
    const writes = real.filter(({ after }) => after);
    const temporaryName = await temporaries.nameBeside(real.map(({ path }) => path));
    await this.#writeAll([...removals, ...writes], temporaryName);

    for (const { path } of removals) {
      await removeEmptyParents(root, path, (folder, stats) => this.#isSpared(folder, stats));
    }
    return recorded;
  }

  async #prepare(real: FileChange[]): Promise<void> {
    for (const change of this.changes) await this.#checkAndKeep(change);
    // Only now, since the bytes of a file that moves may have come to the store just above.
    for (const { path, after } of real) {
      if (after) await this.parts.contents.require(after.hash, path);
    }
  }

  #isSpared(folder: string, stats: Stats): boolean {
    // An undo would make a private folder again, and not know that it was private.
    if (!this.folders) return (stats.mode & 0o077) === 0;
    const { sparedBefore, changes } = this.folders;
    const firstChange = changes.find(({ path }) => path === folder);
    return madeAt(stats) < sparedBefore && firstChange?.kind !== 'moved-in';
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
      await this.#checkRoom(path);
    }
  }

  async #checkRoom(path: string): Promise<void> {
    const obstacle = await this.#room.obstacleTo(path);
    if (obstacle) throw obstacle;
    for (const parent of parentsOf(path)) {
      if ((await this.#statsOf(parent))?.isDirectory()) this.#oldFolders.add(parent);
    }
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
    await makeParents(root, path, this.#folderPermissions);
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
