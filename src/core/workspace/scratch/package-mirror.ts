import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../../domain/errors';
import { entriesOf, isDenied } from '../disk/files';
import { childOf, onDisk } from '../disk/names';
import type { Layout } from './layout';
import type { Links } from './links';
import { makeLink } from './make-link';
import { copyRewritten, FileSharer, isPrivateFile } from './package-files';
import { isToolCache, type PackageFolder, signatureAt } from './package-lister';
import { removeTree } from './temporary';

const PROGRAM_FOLDER = /\/(bin|Scripts)$/;

/** What one folder of the copy was last made to hold. */
interface Held {
  folder: PackageFolder;
  /** That of the copy's folder. */
  signature?: string;
  hardLinks: string[];
  /** By name, the signatures of the original and of its clone or copy. */
  privateFiles: Map<string, string>;
}

/**
 * Keeps the copy's installed packages equal to the originals. A hard link follows its original by
 * itself, so a folder of them costs one look at each side.
 */
export class PackageMirror {
  #held = new Map<string, Held>();
  readonly #sharer = new FileSharer();

  constructor(private readonly layout: Layout) {}

  /** A folder must come before those in it. */
  async sync(folders: PackageFolder[], links: Links, signal: AbortSignal): Promise<void> {
    const earlier = this.#held;
    const renewed: Held[] = [];
    this.#held = new Map();
    for (const folder of folders) {
      signal.throwIfAborted();
      if (this.#held.has(folder.place)) continue;
      const known = earlier.get(folder.place);
      const isCurrent = known && isSameListing(known.folder, folder) && this.#isIntact(known);
      const held = isCurrent ? known : await this.#renew(folder, links);
      this.#held.set(folder.place, held);
      if (!isCurrent) renewed.push(held);
      await setImmediate();
    }
    // On Windows a link needs its target to be there.
    for (const held of renewed) {
      const path = this.layout.pathOf(held.folder.place);
      for (const [name, text] of held.folder.links) await makeLink(join(path, name), text);
      held.signature = signatureAt(path);
    }
  }

  /** From the next `sync` on, small files are copied. */
  stopLinking(): void {
    if (this.#sharer.prefersCopies) return;
    this.#sharer.prefersCopies = true;
    for (const held of this.#held.values()) {
      if (held.hardLinks.length > 0) held.signature = undefined;
    }
  }

  hasHardLinksBelow(place: string): boolean {
    return [...this.#held.values()].some(
      ({ folder, hardLinks }) => hardLinks.length > 0 && `${folder.place}/`.startsWith(`${place}/`),
    );
  }

  /** The originals, as absolute paths, of the hard links that were written since that time. */
  async writtenSince(timeMs: number): Promise<string[]> {
    const written: string[] = [];
    for (const { folder, hardLinks } of this.#held.values()) {
      for (const name of hardLinks) {
        const stats = lstatSync(onDisk(folder.source, name), { throwIfNoEntry: false });
        // A time in the future was set by an installer.
        const wasWritten = stats && stats.mtimeMs >= timeMs && stats.mtimeMs <= stats.ctimeMs;
        if (wasWritten) written.push(join(folder.source, name));
      }
      await setImmediate();
    }
    return written;
  }

  /** Whether something besides a cache was added or replaced since the last `sync`. */
  async wasAltered(): Promise<boolean> {
    for (const held of this.#held.values()) {
      if (!this.#hasSamePrivateFiles(held)) return true;
      const { place, source, files, folders, links } = held.folder;
      const path = this.layout.pathOf(place);
      if (signatureAt(path) === held.signature) continue;
      const entries = (await entriesOf(path)).filter(({ name }) => !isToolCache(source, name));
      const isReplaced = (name: string): boolean =>
        signatureAt(path, name) !== signatureAt(source, name);
      const hasSameCount = entries.length === files.length + folders.length + links.size;
      if (!hasSameCount || held.hardLinks.some(isReplaced)) return true;
    }
    return false;
  }

  #isIntact(held: Held): boolean {
    const signature = signatureAt(this.layout.pathOf(held.folder.place));
    if (signature === undefined) return false;
    return signature === held.signature && this.#hasSamePrivateFiles(held);
  }

  #hasSamePrivateFiles({ folder, privateFiles }: Held): boolean {
    return [...privateFiles].every(([name, both]) => this.#signaturesOf(folder, name) === both);
  }

  #signaturesOf({ source, place }: PackageFolder, name: string): string {
    const inCopy = signatureAt(this.layout.temporary, childOf(place, name));
    return `${signatureAt(source, name)} ${inCopy}`;
  }

  async #renew(folder: PackageFolder, links: Links): Promise<Held> {
    const { source, place } = folder;
    const path = this.layout.pathOf(place);
    await this.#empty(folder);
    for (const name of folder.folders) mkdirSync(onDisk(path, name), { recursive: true });

    const held: Held = { folder, hardLinks: [], privateFiles: new Map() };
    const holdsScripts = isProgramFolderOfPython(folder);
    const put = (name: string): 'linked' | 'private' => {
      const [original, file] = [onDisk(source, name), onDisk(path, name)];
      if (!holdsScripts && !isPrivateFile(childOf(place, name))) {
        return this.#sharer.share(original, file);
      }
      copyRewritten(original, file, (text) => links.retargetPathsIn(text));
      return 'private';
    };
    for (const name of folder.files) {
      try {
        if (put(name) === 'linked') held.hardLinks.push(name);
        else held.privateFiles.set(name, this.#signaturesOf(folder, name));
      } catch (error) {
        // Tests in the workspace cannot read such a file either.
        if (codeOf(error) !== 'ENOENT' && !isDenied(error)) throw error;
      }
    }
    return held;
  }

  /** Leaves a real, writable folder with nothing in it but the wanted folders. */
  async #empty({ place, folders }: PackageFolder): Promise<void> {
    const { temporary } = this.layout;
    const path = onDisk(temporary, place);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory() || (stats.mode & 0o600) !== 0o600) {
      await removeTree(temporary, place);
      mkdirSync(path, { recursive: true });
      return;
    }
    for (const { name, kind } of await entriesOf(temporary, place)) {
      const canStay = kind === 'folder' && folders.includes(name);
      if (!canStay) await removeTree(temporary, childOf(place, name));
    }
  }
}

function isSameListing(a: PackageFolder, b: PackageFolder): boolean {
  return (
    a.source === b.source &&
    a.signature === b.signature &&
    (a.files === b.files || a.files.join('/') === b.files.join('/')) &&
    [...a.links].every(([name, text]) => b.links.get(name) === text)
  );
}

/** The scripts of a virtual environment name its interpreter by an absolute path. */
function isProgramFolderOfPython({ source, place }: PackageFolder): boolean {
  if (!PROGRAM_FOLDER.test(place)) return false;
  return ['pyvenv.cfg', 'conda-meta'].some((name) => signatureAt(dirname(source), name));
}
