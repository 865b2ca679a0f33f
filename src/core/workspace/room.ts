import type { Stats } from 'node:fs';
import { Refusal } from '../domain/errors';
import type { Presence } from '../domain/files';
import { entriesOf, statsBelow } from './disk/files';
import { childOf, parentsOf } from './disk/names';

/** Says whether a new file can be made, once the removals among these changes are done. */
export class Room {
  readonly #statsOf: (path: string) => Promise<Stats | undefined>;
  readonly #removed: Set<string>;

  constructor(
    private readonly root: string,
    changes: Presence[],
  ) {
    this.#statsOf = statsBelow(root);
    this.#removed = new Set(
      changes.filter(({ exists, willExist }) => exists && !willExist).map(({ path }) => path),
    );
  }

  /** Undefined if nothing is in the way. A folder with no file left in it gives way. */
  async obstacleTo(path: string): Promise<Refusal | undefined> {
    const stats = await this.#statsOf(path);
    if (stats && !(stats.isDirectory() && (await this.#holdsOnlyRemovedFiles(path)))) {
      return new Refusal(`${path} exists and is not a file.`, 'Choose another path.');
    }
    for (const parent of parentsOf(path)) {
      const found = await this.#statsOf(parent);
      if (found && !found.isDirectory() && !this.#removed.has(parent)) {
        return new Refusal(`${parent} is not a folder.`, `Choose another path for ${path}.`);
      }
    }
    return undefined;
  }

  async #holdsOnlyRemovedFiles(folder: string): Promise<boolean> {
    for (const { name, kind } of await entriesOf(this.root, folder)) {
      const path = childOf(folder, name);
      const goes =
        kind === 'folder' ? await this.#holdsOnlyRemovedFiles(path) : this.#removed.has(path);
      if (!goes) return false;
    }
    return true;
  }
}
