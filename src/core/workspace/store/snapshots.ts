import * as z from 'zod';
import { UsageError } from '../../domain/errors';
import type { SnapshotId } from '../../domain/files';
import { forEachLimited } from '../../util/concurrency';
import { hashOf } from '../disk/files';
import { decodeNames, encodeNames } from '../disk/names';
import { BUCKETS, Manifest } from './manifest';
import type { ObjectStore } from './objects';

/** A short bucket stands in the root itself, so a small project's snapshot is one object. */
const LONGEST_INLINE = 400;
const REMEMBERED = 8;
const rootSchema = z.array(z.string()).length(BUCKETS);

export interface Snapshot {
  id: SnapshotId;
  manifest: Manifest;
  /**
   * For each bucket, its text or the hash of the object that holds it. The id is the hash of this
   * list.
   */
  root: string[];
}

const isInline = (part: string): boolean => part === '' || part.startsWith('\0');

/**
 * Keeps manifests as objects. Snapshots share the buckets that are equal, on disk and in memory.
 */
export class SnapshotStore {
  readonly #recent = new Map<SnapshotId, Snapshot>();

  constructor(private readonly objects: ObjectStore) {}

  /** What `like` has already is neither hashed nor written again. */
  async save(manifest: Manifest, like?: Snapshot): Promise<Snapshot> {
    const unsaved = new Map<string, Buffer>();
    const nameOf = (bytes: Buffer): string => {
      const hash = hashOf(bytes);
      unsaved.set(hash, bytes);
      return hash;
    };
    const root = manifest.buckets.map((bucket, index) => {
      if (bucket === like?.manifest.buckets[index]) return like.root[index] ?? '';
      return bucket.length > LONGEST_INLINE ? nameOf(encodeNames(bucket)) : bucket;
    });
    const id = nameOf(Buffer.from(JSON.stringify(root)));
    await forEachLimited([...unsaved], async ([hash, bytes]) => {
      await this.objects.put(bytes, hash);
    });
    return this.#remember({ id, manifest, root });
  }

  async load(id: SnapshotId): Promise<Snapshot> {
    const known = this.#recent.get(id);
    if (known) return this.#remember(known);
    const root = await this.#rootOf(id);
    if (!root) throw lost(id);
    const like = [...this.#recent.values()].at(-1);
    const buckets = root.map((part, index) =>
      part === like?.root[index] ? (like.manifest.buckets[index] ?? '') : part,
    );
    await forEachLimited(
      [...buckets.entries()].filter(([, part]) => !isInline(part)),
      async ([index, hash]) => {
        const bytes = await this.objects.get(hash);
        if (!bytes) throw lost(id);
        buckets[index] = decodeNames(bytes);
      },
    );
    return this.#remember({ id, manifest: new Manifest(buckets), root });
  }

  /**
   * Removes from `hashes` every object that these snapshots need. A bucket that many share is read
   * once.
   */
  async removeNeededFrom(ids: Iterable<SnapshotId>, hashes: Set<string>): Promise<void> {
    const parts = new Set<string>();
    for (const id of ids) {
      hashes.delete(id);
      for (const part of (await this.#rootOf(id)) ?? []) parts.add(part);
    }
    for (const part of parts) {
      hashes.delete(part);
      const bucket = isInline(part)
        ? part
        : decodeNames((await this.objects.get(part)) ?? Buffer.alloc(0));
      for (const [, { hash }] of new Manifest([bucket]).entries()) hashes.delete(hash);
    }
    for (const id of this.#recent.keys()) if (hashes.has(id)) this.#recent.delete(id);
  }

  async #rootOf(id: SnapshotId): Promise<string[] | undefined> {
    const bytes = await this.objects.get(id);
    return bytes && rootSchema.parse(JSON.parse(bytes.toString()));
  }

  #remember(snapshot: Snapshot): Snapshot {
    this.#recent.delete(snapshot.id);
    this.#recent.set(snapshot.id, snapshot);
    for (const id of [...this.#recent.keys()].slice(0, -REMEMBERED)) this.#recent.delete(id);
    return snapshot;
  }
}

function lost(id: SnapshotId): UsageError {
  return new UsageError(
    `The store no longer holds snapshot ${id}: it was pruned or damaged. Start a new run.`,
  );
}
