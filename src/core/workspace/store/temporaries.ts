import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { childOf, onDisk, parentOf } from '../disk/names';
import { newTemporaryName, TEMPORARY_ENDING } from '../disk/write';
import type { StoreFolder } from './folder';

const FILE = 'temporaries.json';
const pathsSchema = z.array(z.string().endsWith(TEMPORARY_ENDING));

/** Notes where a write puts its temporary files, so that those of a killed one can be found. */
export class Temporaries {
  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
  ) {}

  /** `write` gets the name to use for a temporary file beside any of these paths. */
  async during(paths: string[], write: (name: string) => Promise<void>): Promise<void> {
    const name = newTemporaryName();
    const temporaries = new Set(paths.map((path) => childOf(parentOf(path), name)));
    await this.folder.writeJson(FILE, [...temporaries]);
    try {
      await write(name);
    } finally {
      await this.folder.forget(FILE);
    }
  }

  /** To be called under the workspace's lock. */
  async removeAbandoned(): Promise<void> {
    const paths = await this.folder.readJson(FILE, pathsSchema);
    if (!paths) return;
    for (const path of paths) await rm(onDisk(this.root, path)).catch(() => undefined);
    await this.folder.forget(FILE);
  }
}
