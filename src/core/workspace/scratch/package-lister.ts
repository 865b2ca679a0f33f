import { lstatSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { descend } from '../../util/concurrency';
import { entriesOf, signatureOf } from '../disk/files';
import { childOf, onDisk } from '../disk/names';
import { isCacheOrLog } from './kinds';
import type { Counterpart } from './layout';

interface Listing {
  /** Changes when an entry comes or goes. */
  signature: string;
  files: string[];
  folders: string[];
  /** The text of each link, by its name. */
  links: Map<string, string>;
}

/** One folder of installed packages, without those below it. */
export type PackageFolder = Counterpart & Listing;

/** Tools keep what they made of the project's source in `node_modules/.cache` and the like. */
export function isToolCache(folder: string, name: string): boolean {
  if (name === '__pycache__') return true;
  return basename(folder) === 'node_modules' && name.startsWith('.') && isCacheOrLog(name);
}

/** Synchronous, which takes a fraction of the time where it is done for each of many files. */
export function signatureAt(folder: string, name = ''): string | undefined {
  try {
    return signatureOf(lstatSync(onDisk(folder, name)));
  } catch {
    return undefined;
  }
}

/** Lists folders of packages, and reads again only those whose entries have changed. */
export class PackageLister {
  readonly #known = new Map<string, Listing>();

  /** A folder comes before those in it. */
  async list(start: Counterpart, only?: ReadonlySet<string>): Promise<PackageFolder[]> {
    if (only) {
      const { signature, files } = await this.#listingOf(start.source);
      const wanted = files.filter((name) => only.has(name));
      return [{ ...start, signature, files: wanted, folders: [], links: new Map() }];
    }
    const found: PackageFolder[] = [];
    await descend([start], async ({ source, place }) => {
      const listing = await this.#listingOf(source);
      found.push({ source, place, ...listing });
      return listing.folders.map((name) => ({
        source: join(source, name),
        place: childOf(place, name),
      }));
    });
    return found;
  }

  async #listingOf(folder: string): Promise<Listing> {
    await setImmediate();
    const signature = signatureAt(folder) ?? '';
    const known = this.#known.get(folder);
    if (known?.signature === signature) return known;

    const listing: Listing = { signature, files: [], folders: [], links: new Map() };
    for (const { name, kind } of await entriesOf(folder)) {
      if (isToolCache(folder, name)) continue;
      if (kind === 'file') listing.files.push(name);
      if (kind === 'folder') listing.folders.push(name);
      if (kind === 'link') listing.links.set(name, readlinkSync(onDisk(folder, name)));
    }
    this.#known.set(folder, listing);
    return listing;
  }
}
