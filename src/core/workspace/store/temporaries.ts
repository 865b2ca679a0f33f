import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { childOf, onDisk, parentOf } from '../disk/names';
import { newTemporaryName, TEMPORARY_ENDING } from '../disk/write';
import type { StoreFolder } from './folder';

const FILE = 'temporaries.json';
/** Places of earlier writes stay in the note, since the next write tends to go there too. */
const MOST_KEPT = 50;
const pathsSchema = z.array(z.string().endsWith(TEMPORARY_ENDING));

/** Notes where a write puts its temporary files, so that those of a killed one can be found. */
export class Temporaries {
  /** Writes come one at a time, so one name serves them all. */
  readonly #name = newTemporaryName();
  #noted = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
  ) {}

  /** The name to use for a temporary file beside any of these paths, in the next write. */
  async nameBeside(paths: string[]): Promise<string> {
    const wanted = paths.map((path) => childOf(parentOf(path), this.#name));
    if (wanted.every((path) => this.#noted.has(path))) return this.#name;
    const noted = new Set([...[...this.#noted].slice(-MOST_KEPT), ...wanted]);
    await this.folder.writeJson(FILE, [...noted]);
    this.#noted = noted;
    return this.#name;
  }

  /** To be called under the workspace's lock. */
  async removeAbandoned(): Promise<void> {
    this.#noted.clear();
    const paths = await this.folder.readJson(FILE, pathsSchema);
    if (!paths) return;
    for (const path of paths) await rm(onDisk(this.root, path)).catch(() => undefined);
    await this.folder.forget(FILE);
  }
}
