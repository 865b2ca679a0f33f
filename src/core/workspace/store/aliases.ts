import * as z from 'zod';
import type { StoreFolder } from './folder';

const FILE = 'aliases.json';
const aliasesSchema = z.record(z.string(), z.string());

/**
 * A file past the hashing limit is named by its size, times and inode, so a restored one would pass
 * for another file. This gives it its old name back.
 */
export class Aliases {
  constructor(private readonly folder: StoreFolder) {}

  async originalOf(hash: string): Promise<string> {
    return (await this.#load())[hash] ?? hash;
  }

  async add(hash: string, original: string): Promise<void> {
    await this.folder.writeJson(FILE, { ...(await this.#load()), [hash]: original });
  }

  async #load(): Promise<Record<string, string>> {
    return (await this.folder.readJson(FILE, aliasesSchema)) ?? {};
  }
}
