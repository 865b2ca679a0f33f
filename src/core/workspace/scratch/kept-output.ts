import { constants, copyFile, mkdir, mkdtemp, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { forEachLimited } from '../../util/concurrency';
import { statsOf } from '../disk/files';
import { onDisk } from '../disk/names';
import type { Extras, Layout } from './layout';
import { signatureAt } from './package-lister';
import { removeTree } from './temporary';

export const KEPT_OUTPUT_PLACE = '.proofloop-output';
/** A verdict goes back and forth between the old source and the new. */
const MOST_VERSIONS = 4;

interface Kept {
  folder: string;
  extras: Extras;
}

/** What builds wrote in the copy, put aside for the next run on the same source. */
export class KeptOutput {
  /** The one that was used longest ago comes first. */
  readonly #versions = new Map<string, Kept>();

  constructor(private readonly layout: Layout) {}

  async keep(key: string, places: string[]): Promise<void> {
    const parent = this.layout.pathOf(KEPT_OUTPUT_PLACE);
    await mkdir(parent, { recursive: true });
    const kept: Kept = { folder: await mkdtemp(join(parent, 'version-')), extras: new Map() };
    await forEachLimited(places.entries(), async ([index, place]) => {
      const file = onDisk(this.layout.temporary, place);
      const stats = await statsOf(file);
      if (stats?.isDirectory()) kept.extras.set(place, { kind: 'folder' });
      if (stats?.isSymbolicLink()) {
        kept.extras.set(place, { kind: 'link', target: await readlink(file) });
      }
      if (!stats?.isFile()) return;
      const source = join(kept.folder, String(index));
      await copyFile(file, source, constants.COPYFILE_FICLONE);
      kept.extras.set(place, { kind: 'copy', source, signature: signatureAt(source) ?? '' });
    });
    await this.#forget(key);
    this.#versions.set(key, kept);
    for (const old of [...this.#versions.keys()].slice(0, -MOST_VERSIONS)) await this.#forget(old);
  }

  /** Undefined if nothing was kept under that key, or a test has touched it since. */
  get(key: string): Extras | undefined {
    const kept = this.#versions.get(key);
    if (!kept) return undefined;
    this.#versions.delete(key);
    this.#versions.set(key, kept);
    const isIntact = [...kept.extras.values()].every(
      (extra) => extra.kind !== 'copy' || signatureAt(extra.source) === extra.signature,
    );
    return isIntact ? kept.extras : undefined;
  }

  async #forget(key: string): Promise<void> {
    const kept = this.#versions.get(key);
    this.#versions.delete(key);
    if (kept) await removeTree(kept.folder, '');
  }
}
