import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '../../domain/errors';
import { LIMITS } from '../../domain/limits';
import { forEachLimited } from '../../util/concurrency';
import { FILE_LIMIT } from '../disk/read';
import type { Content } from '../disk/write';
import { blobSizes, readBlobs } from '../git/blobs';
import type { Repository } from '../git/repository';
import type { ObjectStore } from './objects';

/**
 * The bytes behind a hash: our own raw copy, or else a blob borrowed from one of the workspace's
 * repositories.
 */
export class Contents {
  constructor(
    readonly objects: ObjectStore,
    private readonly repositories: () => Promise<Repository[]>,
  ) {}

  async load(hash: string, path = 'That file'): Promise<Buffer> {
    let bytes = await this.objects.get(hash);
    if (bytes) return bytes;
    await this.borrow([hash], (_, blob) => {
      bytes = blob;
      return Promise.resolve();
    });
    if (!bytes) throw notKept(path);
    return bytes;
  }

  /** Bytes of any size, checked against their hash. Undefined if they are nowhere. */
  async find(hash: string): Promise<Content | undefined> {
    const own = await this.objects.content(hash);
    if (own) return own;
    const missing = await this.borrow([hash], (_, bytes) => this.objects.putDurably(bytes));
    if (missing.size > 0) await this.#borrowLarge(hash);
    return this.objects.content(hash);
  }

  /** As `find`, with a Refusal that names the path. */
  async require(hash: string, path: string): Promise<Content> {
    const content = await this.find(hash);
    if (!content) throw notKept(path);
    return content;
  }

  /**
   * Copies borrowed blobs to the store, since git may prune them. Gives the hashes that are
   * nowhere.
   */
  async keep(hashes: Iterable<string>): Promise<Set<string>> {
    const borrowed: string[] = [];
    await forEachLimited(hashes, async (hash) => {
      if (!(await this.objects.has(hash))) borrowed.push(hash);
    });
    return this.borrow(borrowed, (hash, bytes) => this.objects.put(bytes, hash));
  }

  /** Hands over each blob that some repository has, and gives the hashes of the others. */
  async borrow(
    hashes: Iterable<string>,
    use: (hash: string, bytes: Buffer) => Promise<unknown>,
  ): Promise<Set<string>> {
    const wanted = new Set(hashes);
    for (const repository of wanted.size > 0 ? await this.repositories() : []) {
      await readBlobs(repository, [...wanted], (hash, bytes) => {
        wanted.delete(hash);
        return use(hash, bytes);
      });
    }
    return wanted;
  }

  async #borrowLarge(hash: string): Promise<void> {
    for (const repository of await this.repositories()) {
      const [size = NaN] = await blobSizes(repository, [hash]);
      if (Number.isNaN(size) || size <= LIMITS.fileBytes) continue;
      await this.objects.putLarge(hash, async (draft) => {
        const blob = repository.stream(['cat-file', 'blob', hash]);
        await pipeline(blob, createWriteStream(draft, { mode: 0o600 }));
        return true;
      });
      return;
    }
  }
}

function notKept(path: string): Refusal {
  return new Refusal(
    `${path} has no copy in the store: it was too large to keep (the limit for a file is ${FILE_LIMIT}), unreadable, or pruned by git.`,
    'Restore it by other means.',
  );
}
