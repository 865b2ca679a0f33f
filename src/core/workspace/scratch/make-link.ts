import { constants, copyFile, stat, symlink } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { ifReachable } from '../disk/files';
import { encodeNames } from '../disk/names';
import { linkMethod } from '../disk/platform';

/** Makes a link, or what comes nearest to one on Windows. Never overwrites. */
export async function makeLink(file: string, text: string): Promise<void> {
  if (linkMethod(false) === 'symlink') return symlink(encodeNames(text), encodeNames(file));
  const target = resolve(dirname(file), text);
  const isToFolder = (await ifReachable(stat(target)))?.isDirectory() ?? true;
  if (linkMethod(isToFolder) === 'junction') await symlink(target, file, 'junction');
  else await copyFile(target, file, constants.COPYFILE_EXCL);
}
