import * as z from 'zod';
import { fileChangeSchema, sameVersion, type FileChange } from '../../domain/files';
import type { StoreFolder } from './folder';
import type { Manifest } from './manifest';

const FILE = 'leftovers.json';

/**
 * What test runs left behind. While a file is exactly as a run left it, snapshots show it as it was
 * before.
 */
export class Leftovers {
  #byPath = new Map<string, FileChange>();

  constructor(private readonly folder: StoreFolder) {}

  /** Other processes write the file too. */
  async reload(): Promise<void> {
    const saved = await this.folder.readJson(FILE, z.array(fileChangeSchema));
    this.#byPath = new Map(saved?.map((change) => [change.path, change]));
  }

  get all(): FileChange[] {
    return [...this.#byPath.values()];
  }

  async add(changes: FileChange[]): Promise<void> {
    await this.reload();
    for (const change of changes) {
      const earlier = this.#byPath.get(change.path);
      const continues = earlier && sameVersion(earlier.after, change.before);
      const before = continues ? earlier.before : change.before;
      this.#byPath.set(change.path, { ...change, before });
    }
    await this.folder.writeJson(FILE, this.all);
  }

  async forget(paths: string[]): Promise<void> {
    if (!paths.some((path) => this.#byPath.has(path))) return;
    await this.reload();
    for (const path of paths) this.#byPath.delete(path);
    await this.folder.writeJson(FILE, this.all);
  }

  /** The leftovers that are still as they were left. */
  presentIn(manifest: Manifest): FileChange[] {
    return this.all.filter(({ path, after }) => sameVersion(manifest.get(path), after));
  }
}

export function hideLeftovers(manifest: Manifest, leftovers: FileChange[]): Manifest {
  return manifest.with(leftovers.map(({ path, before }) => [path, before]));
}
