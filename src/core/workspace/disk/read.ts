import { Refusal } from '../../domain/errors';
import type { FileVersion } from '../../domain/files';
import { LIMITS } from '../../domain/limits';
import { inspect, statsBelow, withPermissions } from './files';
import { onDisk } from './names';

export const FILE_LIMIT = `${LIMITS.fileBytes / 2 ** 20} MiB`;

export async function readWhole(
  root: string,
  path: string,
): Promise<{ bytes: Buffer; version: FileVersion } | null> {
  const stats = await statsBelow(root)(path);
  if (!stats) return null;
  if (stats.isDirectory()) {
    throw new Refusal(`${path || 'The root'} is a folder.`, 'List its files with list_files.');
  }
  if (!stats.isFile() && !stats.isSymbolicLink()) {
    throw new Refusal(`${path} is a pipe, socket or device, not a file.`, 'Leave it alone.');
  }
  if (stats.size > LIMITS.fileBytes) {
    throw new Refusal(
      `${path} has ${stats.size} bytes, and the limit for a file is ${FILE_LIMIT}.`,
      'Use a command to look at a part of it.',
    );
  }
  const found = await inspect(onDisk(root, path), stats);
  if (!found) return null;
  if (!found.bytes) {
    throw new Refusal(
      `${path} cannot be read: permission is denied, or it is locked.`,
      'Do without it, or ask the user.',
    );
  }
  return { bytes: found.bytes, version: withPermissions(found.version, stats) };
}

export async function versionOnDisk(root: string, path: string): Promise<FileVersion | null> {
  return (await inspect(onDisk(root, path), await statsBelow(root)(path)))?.version ?? null;
}
