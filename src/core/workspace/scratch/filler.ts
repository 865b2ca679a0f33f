import { constants, copyFile, utimes } from 'node:fs/promises';
import { codeOf, StoreError } from '../../domain/errors';
import type { FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import { matchesAny } from '../../policy';
import { forEachLimited } from '../../util/concurrency';
import { listedNames } from '../../util/wording';
import { writeFile } from '../disk/descriptors';
import { ifReachable, inspect, statsOf } from '../disk/files';
import { childOf, decodeNames, onDisk, type DiskPath } from '../disk/names';
import { newFileBits } from '../disk/write';
import type { Contents } from '../store/contents';
import type { BulkCheckout, WantedFile } from './bulk-checkout';
import type { Layout } from './layout';
import { makeLink } from './make-link';
import type { Plan } from './plan';

/** Bounds the memory that a large snapshot takes. */
const FILES_AT_ONCE = 4000;
/** Shares the blocks where the file system can, and never overwrites. */
const COPY_FLAGS = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

interface Supplies {
  contents: Contents;
  bulk: BulkCheckout | undefined;
  /** What each link of the snapshot must say in the copy. */
  links: ReadonlyMap<string, string>;
  carry: string[];
}

/**
 * Writes what a copy lacks. Files are always new, and links come last, so no write can follow a
 * link out of the copy.
 */
export class Filler {
  readonly #links = new Map<string, string>();
  readonly #leftOut: string[] = [];
  readonly #lost: string[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly supplies: Supplies,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives the snapshot's files that are too large or unreadable, or whose name is taken. */
  async fill(plan: Plan, intact: ReadonlySet<string>): Promise<string[]> {
    await forEachLimited(
      [...plan.extras].filter(([place]) => !intact.has(place)),
      async ([place, extra]) => {
        this.signal.throwIfAborted();
        if (extra.kind === 'link') this.#links.set(place, extra.target);
        else if (extra.kind === 'text') {
          await writeFile(this.#fileAt(place), extra.text, { flag: 'wx' });
        } else if (extra.kind === 'copy') {
          await ifReachable(copyFile(extra.source, this.#fileAt(place), COPY_FLAGS));
        }
      },
    );
    const stored = new Set(await this.supplies.contents.objects.hashes());
    const wanted: WantedFile[] = [];
    for await (const portion of plan.manifest.portions()) {
      for (const [path, { hash, mode }] of portion) {
        if (!intact.has(this.#placeOf(path))) wanted.push({ path, hash, mode });
      }
      if (wanted.length >= FILES_AT_ONCE) await this.#writeAll(wanted.splice(0), stored);
    }
    await this.#writeAll(wanted, stored);
    if (this.#lost.length > 0) throw lostBytes(this.#lost.sort());
    const start = this.layout.rootPlace.length + 1;
    await forEachLimited(this.#links, ([place, target]) =>
      makeLink(this.layout.pathOf(place), target).catch(this.#ifTaken(place.slice(start))),
    );
    return this.#leftOut;
  }

  /** From git's index, else from the store, else from any repository, else from the workspace. */
  async #writeAll(all: WantedFile[], stored: Set<string>): Promise<void> {
    this.signal.throwIfAborted();
    const wanted = new Map<string, WantedFile[]>();
    for (const file of (await this.supplies.bulk?.write(all)) ?? all) {
      wanted.set(file.hash, [...(wanted.get(file.hash) ?? []), file]);
    }
    const write = async (hash: string, bytes: Buffer): Promise<void> => {
      const files = wanted.get(hash) ?? [];
      wanted.delete(hash);
      for (const { path, mode } of files) await this.#write(path, mode, bytes);
    };
    await forEachLimited(
      [...wanted.keys()].filter((hash) => stored.has(hash)),
      async (hash) => {
        const bytes = await this.supplies.contents.objects.get(hash);
        if (bytes) await write(hash, bytes);
      },
      4,
    );
    await this.supplies.contents.borrow(wanted.keys(), write);
    for (const [hash, files] of wanted) {
      for (const { path } of files) await this.#copyFromWorkspace(path, hash);
    }
  }

  async #write(path: string, mode: FileVersion['mode'], bytes: Buffer): Promise<void> {
    this.signal.throwIfAborted();
    const place = this.#placeOf(path);
    if (mode === 'link') {
      this.#links.set(place, this.supplies.links.get(path) ?? decodeNames(bytes));
    } else {
      await writeFile(this.#fileAt(place), bytes, { flag: 'wx', mode: newFileBits(mode) }).catch(
        this.#ifTaken(path),
      );
    }
  }

  async #copyFromWorkspace(path: string, hash: string): Promise<void> {
    this.signal.throwIfAborted();
    const source = onDisk(this.layout.root, path);
    const stats = await statsOf(source);
    const found = await inspect(source, stats);
    if (!stats || found?.version.hash !== hash) {
      this.#lost.push(path);
      return;
    }
    if (stats.size > LIMITS.hashedBytes && !matchesAny(path, this.supplies.carry)) {
      this.#leftOut.push(path);
      return;
    }
    if (found.bytes) return this.#write(path, found.version.mode, found.bytes);
    const file = this.#fileAt(this.#placeOf(path));
    const copied = await ifReachable(copyFile(source, file, COPY_FLAGS).then(() => true));
    // Some systems give a copy the times of its source.
    if (copied) await utimes(file, new Date(), new Date());
    else this.#leftOut.push(path);
  }

  /**
   * Two names may differ in case alone, and a snapshot blended from two may have a file where it
   * also has a folder.
   */
  #ifTaken(path: string): (error: unknown) => void {
    return (error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
      this.#leftOut.push(path);
    };
  }

  #placeOf(path: string): string {
    return childOf(this.layout.rootPlace, path);
  }

  #fileAt(place: string): DiskPath {
    return onDisk(this.layout.temporary, place);
  }
}

function lostBytes(paths: string[]): StoreError {
  return new StoreError(
    `The earlier contents of ${listedNames(paths)} are neither in git nor in the store. ` +
      'In a partial clone, run `git fetch --refetch --no-filter`. ' +
      'If a file was too large to keep, put it back as it was, or commit it and start again.',
  );
}
