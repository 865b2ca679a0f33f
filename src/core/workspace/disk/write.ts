import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import type { FileVersion } from '../../domain/files';
import { fchmod, fchown, fstat, ftruncate, withFile, writeFile } from './descriptors';
import { isDenied, statsOf } from './files';
import { childOf, onDisk, parentOf, parentsOf, type DiskPath } from './names';
import { despiteLocks, fileMode } from './platform';

/** Snapshots ignore this ending, in case a kill leaves such a file behind. */
export const TEMPORARY_ENDING = '.proofloop-tmp';

type Mode = FileVersion['mode'];

export function newFileBits(mode: Mode): number {
  return mode === 'executable' ? 0o777 : 0o666;
}

/**
 * A rename makes the change atomic. Only where it would split a hard link or change the owner is
 * the file written in place.
 */
export async function putFile(
  root: string,
  path: string,
  bytes: Buffer,
  mode: Mode,
): Promise<void> {
  const file = onDisk(root, path);
  const stats = await statsOf(file);
  if (!stats) await mkdir(onDisk(root, parentOf(path)), { recursive: true });
  else if (stats.isDirectory()) await rmdir(file);
  const old = stats?.isFile() && mode !== 'link' ? stats : undefined;
  if (old && old.nlink > 1) return overwrite(file, bytes, mode, old);

  const temporary = onDisk(root, childOf(parentOf(path), `.${randomUUID()}${TEMPORARY_ENDING}`));
  try {
    await (mode === 'link' ? symlink(bytes, temporary) : createLike(temporary, bytes, mode, old));
    await despiteLocks(() => rename(temporary, file));
  } catch (error) {
    await rm(temporary, { force: true });
    if (!old || !isDenied(error)) throw error;
    await overwrite(file, bytes, mode, old);
  }
}

export function removeFile(root: string, path: string): Promise<void> {
  return despiteLocks(() => unlink(onDisk(root, path)));
}

/** Goes up from the path while the folders are empty. `spared` ones stay. */
export async function removeEmptyParents(
  root: string,
  path: string,
  spared: ReadonlySet<string> = new Set(),
): Promise<void> {
  for (const folder of parentsOf(path)) {
    if (spared.has(folder)) return;
    await rmdir(onDisk(root, folder)).catch(() => undefined);
    if (await statsOf(onDisk(root, folder))) return;
  }
}

function createLike(
  file: DiskPath,
  bytes: Buffer,
  mode: Mode,
  old: Stats | undefined,
): Promise<void> {
  const bits = old ? bitsFor(mode, old) : newFileBits(mode);
  return withFile(
    file,
    'wx',
    async (descriptor) => {
      const [made] = await Promise.all([fstat(descriptor), writeFile(descriptor, bytes)]);
      if (!old) return;
      if (made.uid !== old.uid || made.gid !== old.gid) await fchown(descriptor, old.uid, old.gid);
      if ((made.mode & 0o7777) !== bits) await fchmod(descriptor, bits);
    },
    bits,
  );
}

function overwrite(file: DiskPath, bytes: Buffer, mode: Mode, old: Stats): Promise<void> {
  return despiteLocks(() =>
    withFile(file, 'r+', async (descriptor) => {
      await writeFile(descriptor, bytes);
      await ftruncate(descriptor, bytes.length);
      if (fileMode(old.mode) !== mode) await fchmod(descriptor, bitsFor(mode, old));
    }),
  );
}

/** The old permissions; a file that becomes executable does so for those who may read it. */
function bitsFor(mode: Mode, old: Stats): number {
  const bits = old.mode & 0o7777;
  if (fileMode(bits) === mode) return bits;
  return mode === 'executable' ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
}
