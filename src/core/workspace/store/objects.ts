import { constants, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { forEachLimited } from '../concurrency';
import { entriesOf, hashOf, ifReachable, statsOf, withFile } from '../disk/files';
import type { StoreFolder } from './folder';

const HASH = /^[0-9a-f]{40}$/;

/** Raw bytes by hash, one file each. */
export class ObjectStore {
  constructor(private readonly folder: StoreFolder) {}

  /**
   * Needs no temporary file and no lock: two writers of one object write the same bytes to the same places,
   * and what a kill cut short is known by its size.
   */
  async put(bytes: Buffer, { hash = hashOf(bytes), durable = false } = {}): Promise<string> {
    await this.folder.writing(() =>
      withFile(this.#fileOf(hash), constants.O_WRONLY | constants.O_CREAT, async (handle) => {
        if ((await handle.stat()).size !== bytes.length) await handle.writeFile(bytes);
        if (durable) await handle.datasync();
      }),
    );
    return hash;
  }

  /** Undefined if it is absent or damaged. */
  async get(hash: string): Promise<Buffer | undefined> {
    const bytes = HASH.test(hash) ? await ifReachable(readFile(this.#fileOf(hash))) : undefined;
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  async has(hash: string): Promise<boolean> {
    return HASH.test(hash) && (await statsOf(this.#fileOf(hash))) !== undefined;
  }

  async hashes(): Promise<string[]> {
    return (await entriesOf(this.folder.objects)).map(({ name }) => name);
  }

  async size(): Promise<number> {
    let total = 0;
    await forEachLimited(await this.hashes(), async (hash) => {
      const stats = await statsOf(this.#fileOf(hash));
      total += stats?.size ?? 0;
    });
    return total;
  }

  remove(hashes: Iterable<string>): Promise<void> {
    return this.folder.writing(() => forEachLimited(hashes, (hash) => rm(this.#fileOf(hash), { force: true })));
  }

  #fileOf(hash: string): string {
    return join(this.folder.objects, hash);
  }
}
