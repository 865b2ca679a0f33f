import { constants, copyFile, stat, symlink, utimes } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { codeOf } from '../../domain/errors';
import type { FileVersion } from '../../domain/files';
import { forEachLimited } from '../../util/concurrency';
import { writeFile } from '../disk/descriptors';
import { ifReachable, inspect, LARGEST_HASHED_BYTES, statsOf } from '../disk/files';
import { childOf, decodeNames, encodeNames, onDisk, type DiskPath } from '../disk/names';
import { linkMethod } from '../disk/platform';
import { newFileBits } from '../disk/write';
import type { Contents } from '../store/contents';
import type { BulkCheckout, WantedFile } from './bulk-checkout';
import type { Layout } from './layout';
import type { Plan } from './plan';

/** Bounds the memory that a large snapshot takes. */
const FILES_AT_ONCE = 4000;
/** Shares the blocks where the file system can, and never overwrites. */
const COPY_FLAGS = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

/**
 * Writes what a copy lacks. Files are always new, and links come last, so no write can follow a
 * link out of the copy.
 */
export class Filler {
  readonly #links = new Map<string, string>();
  readonly #missing: string[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly contents: Contents,
    private readonly bulk: BulkCheckout | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives the snapshot's files whose bytes were nowhere to be had. */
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
    const stored = new Set(await this.contents.objects.hashes());
    const wanted: WantedFile[] = [];
    for await (const portion of plan.manifest.portions()) {
      for (const [path, { hash, mode }] of portion) {
        if (!intact.has(this.#placeOf(path))) wanted.push({ path, hash, mode });
      }
      if (wanted.length >= FILES_AT_ONCE) await this.#writeAll(wanted.splice(0), stored);
    }
    await this.#writeAll(wanted, stored);
    const start = this.layout.rootPlace.length + 1;
    await forEachLimited(this.#links, ([place, target]) =>
      this.#link(place, target).catch(this.#ifTaken(place.slice(start))),
    );
    return this.#missing;
  }

  /** From git's index, else from the store, else from any repository, else from the workspace. */
  async #writeAll(all: WantedFile[], stored: Set<string>): Promise<void> {
    this.signal.throwIfAborted();
    const wanted = new Map<string, WantedFile[]>();
    for (const file of (await this.bulk?.write(all)) ?? all) {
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
        const bytes = await this.contents.objects.get(hash);
        if (bytes) await write(hash, bytes);
      },
      4,
    );
    await this.contents.borrow(wanted.keys(), write);
    for (const [hash, files] of wanted) {
      for (const { path } of files) await this.#copyFromWorkspace(path, hash);
    }
  }

  async #write(path: string, mode: FileVersion['mode'], bytes: Buffer): Promise<void> {
    this.signal.throwIfAborted();
    const place = this.#placeOf(path);
    if (mode === 'link') {
      this.#links.set(place, await this.layout.linkText(path, decodeNames(bytes)));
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
    const found = stats && stats.size <= LARGEST_HASHED_BYTES ? await inspect(source, stats) : null;
    if (found?.version.hash !== hash) {
      this.#missing.push(path);
      return;
    }
    if (found.bytes) return this.#write(path, found.version.mode, found.bytes);
    const file = this.#fileAt(this.#placeOf(path));
    const copied = await ifReachable(copyFile(source, file, COPY_FLAGS).then(() => true));
    // Some systems give a copy the times of its source.
    if (copied) await utimes(file, new Date(), new Date());
    else this.#missing.push(path);
  }

  async #link(place: string, target: string): Promise<void> {
    const file = this.#fileAt(place);
    if (linkMethod(false) === 'symlink') return symlink(encodeNames(target), file);
    const absolute = resolve(dirname(join(this.layout.temporary, place)), target);
    const toFolder = (await ifReachable(stat(absolute)))?.isDirectory() ?? true;
    await (linkMethod(toFolder) === 'junction'
      ? symlink(absolute, file, 'junction')
      : copyFile(absolute, file, COPY_FLAGS));
  }

  /**
   * Two names may differ in case alone, and a snapshot blended from two may have a file where it
   * also has a folder.
   */
  #ifTaken(path: string): (error: unknown) => void {
    return (error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
      this.#missing.push(path);
    };
  }

  #placeOf(path: string): string {
    return childOf(this.layout.rootPlace, path);
  }

  #fileAt(place: string): DiskPath {
    return onDisk(this.layout.temporary, place);
  }
}
