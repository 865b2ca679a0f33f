import type { Stats } from 'node:fs';
import * as z from 'zod';
import { fileVersionSchema, type FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import { forEachLimited, Queue } from '../../util/concurrency';
import { signatureOf, statsBelow } from '../disk/files';
import type { StoreFolder } from '../store/folder';
import type { Keeper } from '../store/keeper';
import type { ObjectStore } from '../store/objects';

const FILE = 'seen.json';
/**
 * A file younger than a step of the file system's clock could change again and keep its signature.
 * Some step by two seconds.
 */
const SETTLED_MS = { fineClock: 100, coarseClock: 2500 };
/** Larger files are read one at a time. */
const BULKY_BYTES = 1024 * 1024;
/** Larger files are copied only until one scan's copies fill half of the store. */
const ALWAYS_COPIED_BYTES = 64 * 1024;

interface Seen {
  signature: string;
  version: FileVersion;
  /** Git holds these bytes, so the store has no copy. */
  isInGit: boolean;
}

/** A row a file: path, signature, hash, mode, and whether git holds the bytes. */
const rowsSchema = z.array(
  z.tuple([z.string(), z.string(), z.string(), fileVersionSchema.shape.mode, z.boolean()]),
);

/**
 * Finds the versions of files and keeps raw copies. It remembers, across processes, the files that
 * need no second reading.
 */
export class Hasher {
  #seen: Map<string, Seen> | undefined;
  #room = 0;
  readonly #bulky = new Queue();

  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
    private readonly objects: ObjectStore,
    private readonly keeper: Keeper,
  ) {}

  /** A file whose hash is the one that `committedHash` gives needs no copy. */
  async versionsOf(
    paths: Iterable<string>,
    committedHash: (path: string) => string | undefined,
  ): Promise<Map<string, FileVersion | null>> {
    const earlier = this.#seen ?? (await this.#load());
    const seen = new Map<string, Seen>();
    const versions = new Map<string, FileVersion | null>();
    const statsOf = statsBelow(this.root);
    const startedAt = Date.now();
    this.#room = LIMITS.storeBytes / 2;
    await forEachLimited(paths, async (path) => {
      const stats = await statsOf(path);
      const entry =
        stats && (await this.#look(path, stats, earlier.get(path), committedHash(path)));
      versions.set(path, entry?.version ?? null);
      if (entry && hasSettled(stats, startedAt)) seen.set(path, entry);
    });
    const hasChanged =
      seen.size !== earlier.size || [...seen].some(([path, entry]) => earlier.get(path) !== entry);
    if (hasChanged && !this.folder.isReadOnly) await this.#save(seen);
    this.#seen = seen;
    return versions;
  }

  /** The copies that a later scan, in any process, counts on without checking. */
  async hashesInUse(): Promise<string[]> {
    return [...(await this.#load()).values()].map(({ version }) => version.hash);
  }

  async #look(
    path: string,
    stats: Stats,
    known: Seen | undefined,
    committed: string | undefined,
  ): Promise<Seen | undefined> {
    const signature = signatureOf(stats);
    if (known?.signature === signature && (!known.isInGit || known.version.hash === committed)) {
      if (!known.isInGit) this.#takeRoom(stats);
      return known;
    }
    const read = async (): Promise<Seen | undefined> => {
      const found = await this.keeper.find(path, stats);
      if (!found) return undefined;
      const { version, bytes } = found;
      const isInGit = version.hash === committed;
      if (bytes && !isInGit && this.#takeRoom(stats)) await this.objects.put(bytes, version.hash);
      return { signature, version, isInGit };
    };
    return stats.size > BULKY_BYTES ? this.#bulky.run(read) : read();
  }

  /** Says whether there was room for a copy. */
  #takeRoom({ size }: Stats): boolean {
    if (size <= ALWAYS_COPIED_BYTES || size > LIMITS.fileBytes) return true;
    this.#room -= size;
    return this.#room >= 0;
  }

  async #load(): Promise<Map<string, Seen>> {
    const seen = new Map<string, Seen>();
    const rows = (await this.folder.readJson(FILE, rowsSchema)) ?? [];
    for (const [path, signature, hash, mode, isInGit] of rows) {
      seen.set(path, { signature, version: { hash, mode }, isInGit });
    }
    return seen;
  }

  #save(seen: Map<string, Seen>): Promise<void> {
    const rows = [...seen].map(([path, { signature, version, isInGit }]) => [
      path,
      signature,
      version.hash,
      version.mode,
      isInGit,
    ]);
    return this.folder.writeJson(FILE, rows);
  }
}

function hasSettled({ ctimeMs, mtimeMs }: Stats, now: number): boolean {
  const isCoarse = ctimeMs % 10 === 0 || mtimeMs % 10 === 0;
  if (isCoarse) return now - Math.max(ctimeMs, mtimeMs) > SETTLED_MS.coarseClock;
  return now - ctimeMs > SETTLED_MS.fineClock;
}
