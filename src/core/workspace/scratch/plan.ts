import { childOf, parentOf, parentsOf } from '../disk/names';
import type { Manifest } from '../store/manifest';
import type { Extras } from './layout';

/** Every folder that holds one of these files, the root among them. */
export async function foldersOf(manifest: Manifest): Promise<Set<string>> {
  const folders = new Set(['']);
  for await (const portion of manifest.portions()) {
    for (const [path] of portion) addParents(folders, path);
  }
  return folders;
}

function addParents(folders: Set<string>, path: string): void {
  for (let folder = parentOf(path); folder && !folders.has(folder); folder = parentOf(folder)) {
    folders.add(folder);
  }
}

/**
 * What the temporary folder is to hold, by place. Where an extra and the snapshot want the same
 * place, the snapshot has it.
 */
export class Plan {
  readonly folders = new Set<string>();
  readonly extras: Extras = new Map();
  /** Folders of installed packages, of whose contents the plan says nothing. */
  readonly packages = new Set<string>();

  constructor(
    private readonly rootPlace: string,
    readonly manifest: Manifest,
    snapshotFolders: Iterable<string>,
    extras: Extras,
  ) {
    for (const folder of snapshotFolders) {
      addParents(this.folders, `${folder ? childOf(rootPlace, folder) : rootPlace}/`);
    }
    const isTaken = (place: string): boolean => this.isOfSnapshot(place);
    const isNoFolder = (place: string): boolean =>
      isTaken(place) || (extras.get(place)?.kind ?? 'folder') !== 'folder';
    for (const [place, extra] of extras) {
      if (this.folders.has(place) || isTaken(place) || parentsOf(place).some(isNoFolder)) continue;
      addParents(this.folders, extra.kind === 'folder' ? `${place}/` : place);
      if (extra.kind === 'packages') this.packages.add(place);
      else if (extra.kind !== 'folder') this.extras.set(place, extra);
    }
  }

  isInPackages(place: string): boolean {
    return this.packages.has(place) || parentsOf(place).some((above) => this.packages.has(above));
  }

  isOfSnapshot(place: string): boolean {
    return this.#snapshotKey(place) !== undefined;
  }

  /** Equal in two plans if the file at that place can stay. */
  keyOf(place: string): string | undefined {
    const extra = this.extras.get(place);
    return extra ? JSON.stringify(extra) : this.#snapshotKey(place);
  }

  #snapshotKey(place: string): string | undefined {
    const version = place.startsWith(`${this.rootPlace}/`)
      ? this.manifest.get(place.slice(this.rootPlace.length + 1))
      : null;
    return version ? version.mode + version.hash : undefined;
  }
}
