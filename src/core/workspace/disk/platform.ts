import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../domain/errors';

type Platform = NodeJS.Platform;

const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const RESERVED_ON_WINDOWS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Windows has no executable bit, so there every file counts as plain. */
export function fileMode(
  bits: number,
  platform: Platform = process.platform,
): 'file' | 'executable' {
  return platform !== 'win32' && bits & 0o100 ? 'executable' : 'file';
}

/** In any case, and in the other spellings that NTFS and HFS+ take for the same name. */
export function isGitFolderName(name: string): boolean {
  return GIT_FOLDER.test(name.replace(IGNORED_BY_HFS, ''));
}

/** Windows reads these as a device, a stream, or another file's name. */
export function isReservedName(name: string, platform: Platform = process.platform): boolean {
  return platform === 'win32' && RESERVED_ON_WINDOWS.test(name);
}

/** On Windows only a junction needs no privilege, and it can only lead to a folder. */
export function linkMethod(
  toFolder: boolean,
  platform: Platform = process.platform,
): 'symlink' | 'junction' | 'copy' {
  if (platform !== 'win32') return 'symlink';
  return toFolder ? 'junction' : 'copy';
}

const LOCK_WAITS_MS = [10, 40, 150, 400];

/** On Windows a virus scanner or an indexer holds a file for a moment after each write. */
export async function despiteLocks<T>(
  operation: () => Promise<T>,
  platform: Platform = process.platform,
): Promise<T> {
  for (const waitMs of platform === 'win32' ? LOCK_WAITS_MS : []) {
    try {
      return await operation();
    } catch (error) {
      if (!['EBUSY', 'EPERM', 'EACCES'].includes(codeOf(error) ?? '')) throw error;
      await sleep(waitMs);
    }
  }
  return operation();
}
