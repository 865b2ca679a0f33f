import { Refusal } from '../../domain/errors';
import { forEachLimited } from '../../util/concurrency';
import { FILE_LIMIT } from '../disk/read';
import { readBlobs } from '../git/blobs';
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

  /** Refusal if `load` would fail. */
  async require(hash: string, path: string): Promise<void> {
    if (!(await this.objects.has(hash)) && (await this.keep([hash])).size > 0) throw notKept(path);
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
}

function notKept(path: string): Refusal {
  return new Refusal(
    `${path} has no copy in the store: it was too large to keep (the limit for a file is ${FILE_LIMIT}), unreadable, or pruned by git.`,
    'Restore it by other means.',
  );
}
