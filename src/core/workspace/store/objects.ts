import { constants, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../domain/limits';
import { forEachLimited } from '../../util/concurrency';
import { fdatasync, fstat, ftruncate, withFile, writeFile } from '../disk/descriptors';
import { entriesOf, hashOf, hashOfFile, ifReachable, readStart, statsOf } from '../disk/files';
import type { Content } from '../disk/write';
import type { StoreFolder } from './folder';

const HASH = /^[0-9a-f]{40}$/;
const REMEMBERED = { objects: 8, bytes: 256 * 1024 };

/** Raw bytes by hash, one file each. */
export class ObjectStore {
  /**
   * The last few that were flushed. An edit reads its new bytes back at once, and they are the old
   * bytes of the next edit.
   */
  readonly #flushed = new Map<string, Buffer>();
  /** What a look at the files would have written, had the store not been read-only. */
  readonly #unwritten = new Map<string, Buffer>();

  constructor(private readonly folder: StoreFolder) {}

  /** Leaves the flush to the system, and trusts an object that is there and has the right size. */
  async put(bytes: Buffer, hash = hashOf(bytes)): Promise<string> {
    const stats = await this.folder.writing(() => statsOf(this.#fileOf(hash)));
    if (stats?.size === bytes.length) return hash;
    if (this.folder.isReadOnly) this.#unwritten.set(hash, Buffer.from(bytes));
    else await this.#write(hash, bytes, { flush: false });
    return hash;
  }

  /** To be called on taking the lock. Whoever had it meanwhile may have pruned the store. */
  async prepareToWrite(): Promise<void> {
    this.#flushed.clear();
    for (const [hash, bytes] of this.#unwritten) await this.#write(hash, bytes, { flush: false });
    this.#unwritten.clear();
  }

  /** A read-only store holds them in memory, which serves for display and no more. */
  async putDurably(bytes: Buffer): Promise<string> {
    const hash = hashOf(bytes);
    if (this.#flushed.has(hash)) return hash;
    if (this.folder.isReadOnly) return this.put(bytes, hash);
    await this.#write(hash, bytes, { flush: true });
    if (bytes.length <= REMEMBERED.bytes) this.#flushed.set(hash, Buffer.from(bytes));
    for (const old of [...this.#flushed.keys()].slice(0, -REMEMBERED.objects)) {
      this.#flushed.delete(old);
    }
    return hash;
  }

  /**
   * For bytes that are too many for memory. `fill` writes them to a draft, and says whether they
   * are the right ones. Only then, and once flushed, does the draft take the object's name.
   */
  putLarge(hash: string, fill: (draft: string) => Promise<boolean>): Promise<boolean> {
    const draft = `${this.#fileOf(hash)}.draft`;
    return this.folder.writing(async () => {
      try {
        await rm(draft, { force: true });
        if (!(await fill(draft))) return false;
        await withFile(draft, 'r+', fdatasync);
        await rename(draft, this.#fileOf(hash));
        await this.#flushNames();
        return true;
      } finally {
        await rm(draft, { force: true });
      }
    });
  }

  /** An object of any size. Undefined if it is absent or damaged. */
  async content(hash: string): Promise<Content | undefined> {
    if (this.#flushed.has(hash)) return this.get(hash);
    const file = this.#fileOf(hash);
    const stats = HASH.test(hash) ? await statsOf(file) : undefined;
    if (!stats?.isFile() || stats.size <= LIMITS.fileBytes) return this.get(hash);
    // Past this size a name says nothing about the bytes, but `putLarge` leaves no torn object.
    if (stats.size > LIMITS.hashedBytes) return { file };
    return (await hashOfFile(file, stats.size)) === hash ? { file } : undefined;
  }

  /** Undefined if it is absent, damaged, or past the limit for a file. */
  async get(hash: string): Promise<Buffer | undefined> {
    const remembered = this.#flushed.get(hash) ?? this.#unwritten.get(hash);
    if (remembered) return Buffer.from(remembered);
    const stats = HASH.test(hash) ? await statsOf(this.#fileOf(hash)) : undefined;
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return undefined;
    const bytes = await ifReachable(readStart(this.#fileOf(hash), stats.size));
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  async has(hash: string): Promise<boolean> {
    return (
      this.#flushed.has(hash) ||
      this.#unwritten.has(hash) ||
      (HASH.test(hash) && (await statsOf(this.#fileOf(hash))) !== undefined)
    );
  }

  async hashes(): Promise<string[]> {
    return (await entriesOf(this.folder.objects)).map(({ name }) => name);
  }

  remove(hashes: Iterable<string>): Promise<void> {
    this.#flushed.clear();
    return this.folder.writing(() =>
      forEachLimited(hashes, (hash) => rm(this.#fileOf(hash), { force: true })),
    );
  }

  /**
   * Needs no temporary file and no lock: two writers put the same bytes in the same places, and a
   * torn object fails its hash.
   */
  #write(hash: string, bytes: Buffer, { flush }: { flush: boolean }): Promise<void> {
    return this.folder.writing(() =>
      withFile(this.#fileOf(hash), constants.O_WRONLY | constants.O_CREAT, async (descriptor) => {
        const [{ size }] = await Promise.all([fstat(descriptor), writeFile(descriptor, bytes)]);
        if (size > bytes.length) await ftruncate(descriptor, bytes.length);
        if (flush) await fdatasync(descriptor);
      }),
    );
  }

  /** Windows, and some network file systems, cannot flush a folder. */
  async #flushNames(): Promise<void> {
    await withFile(this.folder.objects, 'r', fdatasync).catch(() => undefined);
  }

  #fileOf(hash: string): string {
    return join(this.folder.objects, hash);
  }
}
