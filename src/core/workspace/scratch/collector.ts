import { readlink, realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { descend } from '../../util/concurrency';
import { pathWithin } from '../../util/paths';
import { entriesOf, ifReachable, signatureOf, statsOf, type FolderEntry } from '../disk/files';
import { childOf } from '../disk/names';
import type { Counterpart, Extras, Layout } from './layout';
import { Links } from './links';
import { isToolCache, type PackageFolder, type PackageLister } from './package-lister';

/** What snapshots decide about. Paths are the workspace's. */
export interface Source {
  /** The folders that hold files of a snapshot, the root among them. */
  folders: ReadonlySet<string>;
  has: (path: string) => boolean;
}

/** Gathers all that a copy holds besides its snapshot, and what it goes without. */
export class Collector {
  readonly extras: Extras = new Map();
  readonly links: Links;
  /** The outermost folders of installed packages, and every folder in them. */
  readonly installs: Counterpart[] = [];
  readonly packageFolders: PackageFolder[] = [];
  /** These four are relative to the workspace. */
  readonly carried: string[] = [];
  readonly notCarried: string[] = [];
  readonly outputLeftOut: string[] = [];
  readonly possibleOutput: string[] = [];

  constructor(
    readonly layout: Layout,
    readonly source: Source,
    private readonly lister: PackageLister,
  ) {
    this.links = new Links(layout);
  }

  /** A file is copied, a link is retargeted, and a folder is made empty. */
  async add({ source, place }: Counterpart, kind: FolderEntry['kind']): Promise<void> {
    if (kind === 'folder') {
      this.extras.set(place, { kind: 'folder' });
    } else if (kind === 'link') {
      const text = await ifReachable(readlink(source));
      if (text === undefined) return;
      const target = await this.links.textFor({ source, place }, text);
      this.extras.set(place, { kind: 'link', target });
    } else if (kind === 'file') {
      const stats = await statsOf(source);
      if (stats) this.extras.set(place, { kind: 'copy', source, signature: signatureOf(stats) });
    }
  }

  /** `only` limits the folder to the files with these names. */
  async addPackages(folder: Counterpart, only?: ReadonlySet<string>): Promise<void> {
    const source = await ifReachable(realpath(folder.source));
    if (source === undefined || !(await statsOf(source))?.isDirectory()) return;
    const install = { source, place: folder.place };
    if (this.links.inCopy(source) === undefined) this.links.addCopied(install);
    this.installs.push(install);
    await descend([install], async (inner) => {
      if (this.#holdsSource(inner.source)) return this.#addBesideSource(inner);
      await this.#addWholePackages(inner, only);
      return [];
    });
  }

  /** The way from the workspace, as messages give it. */
  nameOf(absolute: string): string {
    return relative(this.layout.root, absolute).replaceAll(sep, '/');
  }

  async #addWholePackages(start: Counterpart, only?: ReadonlySet<string>): Promise<void> {
    this.extras.set(start.place, { kind: 'packages' });
    for (const folder of await this.lister.list(start, only)) {
      const links = new Map<string, string>();
      for (const [name, text] of folder.links) {
        links.set(name, await this.links.textFor(entryOf(folder, name), text));
      }
      this.packageFolders.push({ ...folder, links });
    }
  }

  /** A folder of packages in which a snapshot has files is copied. Gives the folders in it. */
  async #addBesideSource(folder: Counterpart): Promise<Counterpart[]> {
    const below: Counterpart[] = [];
    for (const { name, kind } of await entriesOf(folder.source)) {
      const entry = entryOf(folder, name);
      if (isToolCache(folder.source, name) || this.source.has(this.nameOf(entry.source))) continue;
      if (kind === 'folder') below.push(entry);
      else await this.add(entry, kind);
    }
    return below;
  }

  #holdsSource(absolute: string): boolean {
    const path = pathWithin(this.layout.root, absolute);
    return path !== undefined && this.source.folders.has(path);
  }
}

export function entryOf({ source, place }: Counterpart, path: string): Counterpart {
  return { source: join(source, path), place: childOf(place, path) };
}
