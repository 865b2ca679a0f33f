import type { Stats } from 'node:fs';
import * as z from 'zod';
import { fileVersionSchema, type FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import { forEachLimited, Queue } from '../../util/concurrency';
import { inspect, signatureOf, statsBelow } from '../disk/files';
import { onDisk } from '../disk/names';
import type { StoreFolder } from '../store/folder';
import type { ObjectStore } from '../store/objects';

const FILE = 'seen.json';
/** A file younger than a step of the file system's clock could change again and keep its signature. Some step by two seconds. */
const SETTLED_MS = { fineClock: 100, coarseClock: 2500 };
/** Larger files are read one at a time. */
const BULKY_BYTES = 1024 * 1024;
/** Larger files are copied only until one scan's copies fill half of the store. */
const ALWAYS_COPIED_BYTES = 64 * 1024;

/** Path, signature, hash, mode, and whether the bytes were left to git. */
const seenSchema = z.tuple([
  z.string(),
  z.string(),
  z.string(),
  fileVersionSchema.shape.mode,
  z.boolean(),
]);
type Seen = z.infer<typeof seenSchema>;

/** Finds the versions of files and keeps raw copies. It remembers, across processes, the files that need no second reading. */
export class Hasher {
  #seen: Map<string, Seen> | undefined;
  #room = 0;
  readonly #bulky = new Queue();

  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
    private readonly objects: ObjectStore,
  ) {}

  /** A file whose hash is the one that `committedHash` gives needs no copy. */
  async versionsOf(
    paths: Iterable<string>,
    committedHash: (path: string) => string | undefined,
  ): Promise<Map<string, FileVersion | null>> {
    const earlier = await this.#earlier();
    const seen = new Map<string, Seen>();
    const versions = new Map<string, FileVersion | null>();
    const statsOf = statsBelow(this.root);
    const startedAt = Date.now();
    this.#room = LIMITS.storeBytes / 2;
    await forEachLimited(paths, async (path) => {
      const stats = await statsOf(path);
      const entry =
        stats && (await this.#look(path, stats, earlier.get(path), committedHash(path)));
      versions.set(path, entry ? { hash: entry[2], mode: entry[3] } : null);
      if (entry && hasSettled(stats, startedAt)) seen.set(path, entry);
    });
    if (
      seen.size !== earlier.size ||
      [...seen].some(([path, entry]) => earlier.get(path) !== entry)
    ) {
      await this.folder.writeJson(FILE, [...seen.values()]);
    }
    this.#seen = seen;
    return versions;
  }

  /** The copies that a later scan, in any process, counts on without checking. */
  async hashesInUse(): Promise<string[]> {
    return [...(await this.#load()).values()].map((entry) => entry[2]);
  }

  async #look(
    path: string,
    stats: Stats,
    known: Seen | undefined,
    committed: string | undefined,
  ): Promise<Seen | undefined> {
    const signature = signatureOf(stats);
    const counts = stats.size > ALWAYS_COPIED_BYTES && stats.size <= LIMITS.fileBytes;
    const takeRoom = (): boolean => !counts || (this.#room -= stats.size) >= 0;
    if (known?.[1] === signature && (!known[4] || known[2] === committed)) {
      if (!known[4]) takeRoom();
      return known;
    }
    const read = async (): Promise<Seen | undefined> => {
      const found = await inspect(onDisk(this.root, path), stats);
      if (!found) return undefined;
      const { hash, mode } = found.version;
      if (found.bytes && hash !== committed && takeRoom())
        await this.objects.put(found.bytes, hash);
      return [path, signature, hash, mode, hash === committed];
    };
    return stats.size > BULKY_BYTES ? this.#bulky.run(read) : read();
  }

  async #earlier(): Promise<Map<string, Seen>> {
    return this.#seen ?? this.#load();
  }

  async #load(): Promise<Map<string, Seen>> {
    return new Map(
      (await this.folder.readJson(FILE, z.array(seenSchema)))?.map((entry) => [entry[0], entry]),
    );
  }
}

function hasSettled({ ctimeMs, mtimeMs }: Stats, now: number): boolean {
  const isCoarse = ctimeMs % 10 === 0 || mtimeMs % 10 === 0;
  return (
    now - (isCoarse ? Math.max(ctimeMs, mtimeMs) : ctimeMs) >
    (isCoarse ? SETTLED_MS.coarseClock : SETTLED_MS.fineClock)
  );
}
