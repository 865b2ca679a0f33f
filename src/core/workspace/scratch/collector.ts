import { readlink, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { descend } from '../../util/concurrency';
import { entriesOf, signatureOf, statsOf, type FolderEntry } from '../disk/files';
import { childOf } from '../disk/names';
import { pathWithin } from '../../util/paths';
import { isCacheOrLog } from './kinds';
import type { Extras, Layout } from './layout';

/**
 * Gathers the extras of a copy. A source is an absolute path; a place is a path within the
 * temporary folder.
 */
export class Collector {
  readonly extras: Extras = new Map();

  /** `sourceFolders` are the workspace's folders that hold files of a snapshot. */
  constructor(
    readonly layout: Layout,
    private readonly sourceFolders: ReadonlySet<string>,
  ) {}

  /** A file is copied, a link is retargeted, and a folder is linked whole. */
  async add(source: string, place: string, kind: FolderEntry['kind']): Promise<void> {
    if (kind === 'folder') this.extras.set(place, { kind: 'link', target: source });
    else if (kind === 'link') {
      this.extras.set(place, { kind: 'link', target: await this.#targetOf(source) });
    } else if (kind === 'file') {
      const stats = await statsOf(source);
      if (stats) this.extras.set(place, { kind: 'copy', source, signature: signatureOf(stats) });
    }
  }

  /**
   * Entry by entry, because a link to the whole folder would take the workspace's own packages from
   * the workspace. A package that a snapshot has a file of is copied instead, so that nothing is
   * ever written through a link.
   */
  async addNodeModules(source: string, place: string): Promise<void> {
    await descend([{ source, place, holdsPackages: true }], async (folder) => {
      this.extras.set(folder.place, { kind: 'folder' });
      const opened = [];
      for (const { name, kind } of await entriesOf(folder.source)) {
        if (folder.holdsPackages && name.startsWith('.') && isCacheOrLog(name)) continue;
        const entry = {
          source: join(folder.source, name),
          place: childOf(folder.place, name),
          holdsPackages: PACKAGE_FOLDERS.test(name),
        };
        const opens =
          !folder.holdsPackages ||
          name.startsWith('@') ||
          name === '.bin' ||
          this.#holdsSource(entry.source);
        if (kind === 'folder' && opens) opened.push(entry);
        else await this.add(entry.source, entry.place, kind);
      }
      return opened;
    });
  }

  /**
   * An installed package stays where it is, since it finds its own dependencies from there. All
   * else is taken from the copy.
   */
  async #targetOf(link: string): Promise<string> {
    const lexical = async (): Promise<string> =>
      resolve(dirname(link), await readlink(link).catch(() => link));
    const target = await realpath(link).catch(lexical);
    const isInstalled = pathWithin(this.layout.top, target)?.split('/').includes('node_modules');
    return isInstalled && !this.#holdsSource(target) ? target : this.layout.retarget(target);
  }

  #holdsSource(absolute: string): boolean {
    const path = pathWithin(this.layout.root, absolute);
    return path !== undefined && this.sourceFolders.has(path);
  }
}

/** Folders whose entries are whole packages. */
const PACKAGE_FOLDERS = /^(node_modules|@.*|\.bin|\.pnpm|\.store|\.bun)$/;

export interface TreeFile {
  /** Within the tree. */
  path: string;
  kind: FolderEntry['kind'];
  size: number;
}

/** Undefined as soon as the tree proves larger than `most`. */
export async function filesOfTree(
  source: string,
  most: { files: number; bytes: number },
  isSkipped: (name: string) => boolean = () => false,
): Promise<TreeFile[] | undefined> {
  const files: TreeFile[] = [];
  let count = 0;
  let bytes = 0;
  const fits = (): boolean => count <= most.files && bytes <= most.bytes;
  await descend([''], async (folder) => {
    const entries = fits()
      ? (await entriesOf(source, folder)).filter(({ name }) => !isSkipped(name))
      : [];
    count += entries.length;
    for (const { name, kind } of entries) {
      if (kind === 'folder' || !fits()) continue;
      const size = (await statsOf(join(source, folder, name)))?.size ?? 0;
      bytes += size;
      files.push({ path: childOf(folder, name), kind, size });
    }
    return entries.filter(({ kind }) => kind === 'folder').map(({ name }) => childOf(folder, name));
  });
  return fits() ? files : undefined;
}
