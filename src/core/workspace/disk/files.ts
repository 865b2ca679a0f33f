import { createHash } from 'node:crypto';
import type { Dirent, Stats } from 'node:fs';
import { constants, readdir, readlink } from 'node:fs/promises';
import { codeOf } from '../../domain/errors';
import type { FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import { lstat, read, withFile } from './descriptors';
import { decodeNames, onDisk, parentOf, type DiskPath } from './names';
import { fileMode } from './platform';

const BEYOND_ASCII = /[\x80-\xff]/;
const CHUNK_BYTES = 1024 * 1024;
/** A FIFO must not block the open, and a file that has just become a link must not be followed. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

export interface Inspection {
  version: FileVersion;
  /** Absent for a file that is too large or cannot be read. */
  bytes?: Buffer;
}

/**
 * Git's name for a blob of these bytes, so that the index can speak for the files that it has seen.
 */
export function hashOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** The same for a file of that size, which is never whole in memory. */
export function hashOfFile(file: DiskPath, size: number): Promise<string> {
  return digestOf(file, 'sha1', `blob ${size}\0`);
}

/** A rename keeps the time of birth, and a copy does not. Some file systems have none, and give 0. */
export function madeAt({ birthtimeMs, mtimeMs }: Stats): number {
  return birthtimeMs || mtimeMs;
}

export function withPermissions(version: FileVersion, stats: Stats): FileVersion {
  return stats.isFile() ? { ...version, permissions: stats.mode & 0o777 } : version;
}

/** Changes whenever the file does: a program can set the mtime back, but not the ctime. */
export function signatureOf(stats: Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}:${stats.mode}`;
}

function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes(codeOf(error) ?? '');
}

export function isDenied(error: unknown): boolean {
  return ['EACCES', 'EPERM', 'EBUSY'].includes(codeOf(error) ?? '');
}

/** Turns "not there" and "not for you" into undefined. */
export async function ifReachable<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (isMissing(error) || isDenied(error)) return undefined;
    throw error;
  }
}

export function statsOf(file: DiskPath): Promise<Stats | undefined> {
  return ifReachable(lstat(file));
}

/**
 * Like `statsOf`, but a path that leads through a link counts as absent. Remembers the folders, so
 * it serves one pass.
 */
export function statsBelow(root: string): (path: string) => Promise<Stats | undefined> {
  const folders = new Map<string, Promise<boolean>>([['', Promise.resolve(true)]]);
  const stats = async (path: string): Promise<Stats | undefined> => {
    const parent = parentOf(path);
    const isFolder =
      folders.get(parent) ?? stats(parent).then((found) => found?.isDirectory() ?? false);
    folders.set(parent, isFolder);
    const [isReached, found] = await Promise.all([isFolder, statsOf(onDisk(root, path))]);
    return isReached ? found : undefined;
  };
  return stats;
}

export interface FolderEntry {
  name: string;
  kind: 'file' | 'folder' | 'link' | 'special';
}

/** Empty for a folder that is gone or closed to us. */
export async function entriesOf(root: string, folder = ''): Promise<FolderEntry[]> {
  // Latin-1 keeps each byte of a name that is not UTF-8.
  const listing = readdir(onDisk(root, folder), { withFileTypes: true, encoding: 'latin1' });
  const entries = (await ifReachable(listing)) ?? [];
  return entries.map((entry) => ({ name: nameOf(entry), kind: kindOf(entry) }));
}

function nameOf({ name }: Dirent): string {
  return BEYOND_ASCII.test(name) ? decodeNames(Buffer.from(name, 'latin1')) : name;
}

function kindOf(entry: Dirent): FolderEntry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'special';
}

/** Null for anything but a file or a link. */
export async function inspect(
  file: DiskPath,
  stats: Stats | undefined,
): Promise<Inspection | null> {
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return null;
  const mode = stats.isFile() ? fileMode(stats.mode) : 'link';
  const unread = (): Inspection => ({
    version: { hash: hashOf(Buffer.from(`unread\0${signatureOf(stats)}`)), mode },
  });
  if (stats.size > LIMITS.hashedBytes) return unread();
  try {
    if (stats.size > LIMITS.fileBytes) {
      return { version: { hash: await hashOfFile(file, stats.size), mode } };
    }
    const bytes =
      mode === 'link' ? await readlink(file, 'buffer') : await readStart(file, stats.size);
    return { version: { hash: hashOf(bytes), mode }, bytes };
  } catch (error) {
    return isMissing(error) ? null : unread();
  }
}

/** At most `size` bytes. */
export function readStart(file: DiskPath, size: number): Promise<Buffer> {
  return withFile(file, READ_FLAGS, async (descriptor) => {
    const bytes = Buffer.allocUnsafe(size);
    let filled = 0;
    while (filled < size) {
      const { bytesRead } = await read(descriptor, bytes, filled, size - filled, null);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  });
}

export async function digestOf(file: DiskPath, algorithm: string, header = ''): Promise<string> {
  const hash = createHash(algorithm).update(header);
  await readInPieces(file, (piece) => hash.update(piece));
  return hash.digest('hex');
}

/** The size of the file does not show in memory. A piece holds only until `use` has ended. */
export function readInPieces(file: DiskPath, use: (piece: Buffer) => unknown): Promise<void> {
  return withFile(file, READ_FLAGS, async (descriptor) => {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (;;) {
      const { bytesRead } = await read(descriptor, chunk, 0, chunk.length, null);
      if (bytesRead === 0) return;
      await use(chunk.subarray(0, bytesRead));
    }
  });
}
