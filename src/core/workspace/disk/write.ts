import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import type { FileVersion } from '../../domain/files';
import { fchmod, fchown, fstat, ftruncate, withFile, writeFile } from './descriptors';
import { entriesOf, isDenied, readInPieces, statsOf } from './files';
import { childOf, onDisk, parentOf, parentsOf, type DiskPath } from './names';
import { despiteLocks, fileMode } from './platform';

/** Snapshots ignore this ending, in case a kill leaves such a file behind. */
export const TEMPORARY_ENDING = '.proofloop-tmp';

type Mode = FileVersion['mode'];

/** Bytes, or the file to stream them from. */
export type Content = Buffer | { file: string };

export interface NewFile extends Omit<FileVersion, 'hash'> {
  content: Content;
}

export function newFileBits(mode: Mode): number {
  return mode === 'executable' ? 0o777 : 0o666;
}

export function newTemporaryName(): string {
  return `.${randomUUID()}${TEMPORARY_ENDING}`;
}

/**
 * A rename makes the change atomic. Only where it would split a hard link or change the owner is
 * the file written in place.
 */
export async function putFile(
  root: string,
  path: string,
  wanted: NewFile,
  temporaryName: string,
): Promise<void> {
  const file = onDisk(root, path);
  const stats = await statsOf(file);
  if (!stats) await mkdir(onDisk(root, parentOf(path)), { recursive: true });
  else if (stats.isDirectory()) await removeEmptyTree(root, path);
  const old = stats?.isFile() && wanted.mode !== 'link' ? stats : undefined;
  if (old && old.nlink > 1) return overwrite(file, wanted, old);

  const temporary = onDisk(root, childOf(parentOf(path), temporaryName));
  try {
    await create(temporary, wanted, old);
    await despiteLocks(() => rename(temporary, file));
  } catch (error) {
    await rm(temporary, { force: true });
    if (!old || !isDenied(error)) throw error;
    await overwrite(file, wanted, old);
  }
}

/** Makes those folders of the path that are missing, each with its permissions if they are given. */
export async function makeParents(
  root: string,
  path: string,
  permissions: ReadonlyMap<string, number>,
): Promise<void> {
  for (const folder of parentsOf(path).toReversed()) {
    const bits = permissions.get(folder);
    if (bits === undefined) continue;
    await mkdir(onDisk(root, parentOf(folder)), { recursive: true });
    // The owner has to be able to fill it.
    await mkdir(onDisk(root, folder), { recursive: true, mode: bits | 0o700 });
  }
}

export function removeFile(root: string, path: string): Promise<void> {
  return despiteLocks(() => unlink(onDisk(root, path)));
}

/** Goes up from the path while the folders are empty, and up to the first that is spared. */
export async function removeEmptyParents(
  root: string,
  path: string,
  isSpared: (folder: string, stats: Stats) => boolean = () => false,
): Promise<void> {
  for (const folder of parentsOf(path)) {
    const stats = await statsOf(onDisk(root, folder));
    if (!stats) continue;
    if (!stats.isDirectory() || isSpared(folder, stats)) return;
    await rmdir(onDisk(root, folder)).catch(() => undefined);
    if (await statsOf(onDisk(root, folder))) return;
  }
}

/** Fails if there is anything but folders in it. */
async function removeEmptyTree(root: string, folder: string): Promise<void> {
  for (const { name, kind } of await entriesOf(root, folder)) {
    if (kind === 'folder') await removeEmptyTree(root, childOf(folder, name));
  }
  await rmdir(onDisk(root, folder));
}

function create(file: DiskPath, wanted: NewFile, old: Stats | undefined): Promise<void> {
  const { content, mode } = wanted;
  if (mode === 'link' && Buffer.isBuffer(content)) return symlink(content, file);
  const bits = bitsFor(wanted, old);
  const fill = async (descriptor: number): Promise<void> => {
    const [made] = await Promise.all([fstat(descriptor), writeContent(descriptor, content)]);
    if (old && (made.uid !== old.uid || made.gid !== old.gid)) {
      await fchown(descriptor, old.uid, old.gid);
    }
    if (bits !== undefined && (made.mode & 0o7777) !== bits) await fchmod(descriptor, bits);
  };
  return withFile(file, 'wx', fill, bits ?? newFileBits(mode));
}

function overwrite(file: DiskPath, wanted: NewFile, old: Stats): Promise<void> {
  const bits = bitsFor(wanted, old);
  return despiteLocks(() =>
    withFile(file, 'r+', async (descriptor) => {
      const size = await writeContent(descriptor, wanted.content);
      await ftruncate(descriptor, size);
      if (bits !== undefined && (old.mode & 0o7777) !== bits) await fchmod(descriptor, bits);
    }),
  );
}

/** Gives the number of bytes. */
async function writeContent(descriptor: number, content: Content): Promise<number> {
  let size = 0;
  const write = (piece: Buffer): Promise<void> => {
    size += piece.length;
    return writeFile(descriptor, piece);
  };
  if (Buffer.isBuffer(content)) await write(content);
  else await readInPieces(content.file, write);
  return size;
}

/**
 * A file that is there keeps its permissions, which the user may have set since, but is open to
 * nobody whom the wanted version shut out. Undefined leaves them to the umask.
 */
function bitsFor({ mode, permissions }: NewFile, old: Stats | undefined): number | undefined {
  if (!old) return permissions === undefined ? undefined : withMode(permissions, mode);
  const shutOut = permissions === undefined ? 0 : ~withMode(permissions, mode) & 0o077;
  return withMode(old.mode & 0o7777, mode) & ~shutOut;
}

/** A file that becomes executable does so for those who may read it. */
function withMode(bits: number, mode: Mode): number {
  if (fileMode(bits) === mode) return bits;
  return mode === 'executable' ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
}
