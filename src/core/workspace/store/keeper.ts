import type { Stats } from 'node:fs';
import { chmod, constants, copyFile } from 'node:fs/promises';
import { isDiskFull, Refusal } from '../../domain/errors';
import type { FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import {
  hashOfFile,
  inspect,
  type Inspection,
  readStart,
  signatureOf,
  statsBelow,
  statsOf,
  withPermissions,
} from '../disk/files';
import { type DiskPath, onDisk } from '../disk/names';
import type { Aliases } from './aliases';
import type { ObjectStore } from './objects';

export interface FoundFile extends Inspection {
  path: string;
  stats: Stats;
}

/** Names the workspace's files, and copies them to the store, whatever their size. */
export class Keeper {
  constructor(
    private readonly root: string,
    private readonly objects: ObjectStore,
    private readonly aliases: Aliases,
  ) {}

  /** Null for anything but a file or a link. */
  async find(path: string, knownStats?: Stats): Promise<FoundFile | null> {
    const stats = knownStats ?? (await statsBelow(this.root)(path));
    const found = await inspect(onDisk(this.root, path), stats);
    if (!stats || !found) return null;
    if (stats.size <= LIMITS.hashedBytes) return { ...found, path, stats };
    const hash = await this.aliases.originalOf(found.version.hash);
    return { version: { ...found.version, hash }, path, stats };
  }

  /** Resolves once the copy is durable. Refusal if this one file cannot be copied. */
  async keep(found: FoundFile, mostBytes = Infinity): Promise<FileVersion> {
    const { path, stats, bytes, version } = found;
    if (stats.size > mostBytes) {
      throw new Refusal(`${path} has more than ${mostBytes} bytes.`, 'Leave it as it is.');
    }
    if (bytes) {
      await this.objects.putDurably(bytes);
    } else if (stats.size > LIMITS.fileBytes && (await isReadable(onDisk(this.root, path)))) {
      await this.#keepLarge(found);
    } else {
      throw new Refusal(
        `${path} cannot be read, so no copy of it could be kept, and it stays as it is.`,
        'Permission is denied, or it is locked. Ask the user.',
      );
    }
    return withPermissions(version, stats);
  }

  /** To be called when that version has been written to that path. */
  async noteRestored(path: string, { hash }: FileVersion): Promise<void> {
    const file = onDisk(this.root, path);
    const stats = await statsOf(file);
    if (!stats || stats.size <= LIMITS.hashedBytes) return;
    const found = await inspect(file, stats);
    if (found) await this.aliases.add(found.version.hash, hash);
  }

  async #keepLarge({ path, stats, version: { hash } }: FoundFile): Promise<void> {
    if (await this.objects.content(hash)) return;
    const file = onDisk(this.root, path);
    let obstacle = 'changed while it was copied to the store';
    const isKept = await this.objects.putLarge(hash, async (draft) => {
      try {
        await copyFile(file, draft, constants.COPYFILE_FICLONE);
      } catch (error) {
        // The store may well have room for the other files.
        if (!isDiskFull(error)) throw error;
        obstacle = 'is too large for the space that the store has left';
        return false;
      }
      await chmod(draft, 0o600);
      if (stats.size <= LIMITS.hashedBytes) return (await hashOfFile(draft, stats.size)) === hash;
      const statsNow = await statsOf(file);
      return statsNow !== undefined && signatureOf(statsNow) === signatureOf(stats);
    });
    if (!isKept) throw new Refusal(`${path} ${obstacle}, so it stays as it is.`, 'Ask the user.');
  }
}

function isReadable(file: DiskPath): Promise<boolean> {
  return readStart(file, 0).then(
    () => true,
    () => false,
  );
}
