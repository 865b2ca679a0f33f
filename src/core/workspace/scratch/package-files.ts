// Puts one installed file into a copy. The calls are synchronous, as there are very many.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { codeOf } from '../../domain/errors';
import type { DiskPath } from '../disk/names';
import { MIB } from './tree';

const { COPYFILE_EXCL, COPYFILE_FICLONE, COPYFILE_FICLONE_FORCE } = fs.constants;
const LARGEST_SCRIPT_BYTES = MIB / 4;
/** Native libraries can take gigabytes, so they are linked even where the rest is copied. */
const LARGEST_COPY_BYTES = MIB;

/** Files that tools write again in place, or that hold the project's absolute path. */
const PRIVATE_FILES = [
  // Records, `.bin` and generated clients, but not the stores of packages.
  /(^|\/)node_modules\/\.(?!(pnpm|store|bun)\/)/,
  /\/\.pnpm\/lock\.yaml$/,
  /\/\.yarn\/[^/]+$/,
  // What an editable install of Python leaves.
  /\/site-packages\/([^/]+\.(pth|egg-link)|__editable__[^/]*\.py|_[^/]*editable[^/]*\.py)$/,
];

export function isPrivateFile(place: string): boolean {
  return PRIVATE_FILES.some((pattern) => pattern.test(place));
}

/** Shares a file's blocks in the safest way that its file system allows. */
export class FileSharer {
  prefersCopies = false;
  #canClone = true;

  /** A clone is as private as a copy. */
  share(source: DiskPath, file: DiskPath): 'linked' | 'private' {
    if (this.#canClone) {
      try {
        copyWithTimes(source, file, COPYFILE_FICLONE_FORCE);
        return 'private';
      } catch (error) {
        if (codeOf(error) === 'ENOENT') throw error;
        this.#canClone = false;
      }
    }
    if (this.prefersCopies && fs.statSync(source).size <= LARGEST_COPY_BYTES) {
      copyWithTimes(source, file, COPYFILE_FICLONE);
      return 'private';
    }
    try {
      fs.linkSync(source, file);
      return 'linked';
    } catch {
      // It is on another file system, or it belongs to another user.
      copyWithTimes(source, file, COPYFILE_FICLONE);
      return 'private';
    }
  }
}

export function copyRewritten(
  source: DiskPath,
  file: DiskPath,
  rewrite: (text: string) => string,
): void {
  const { size, mode } = fs.statSync(source);
  const bytes = size <= LARGEST_SCRIPT_BYTES ? fs.readFileSync(source) : undefined;
  const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : '';
  const rewritten = rewrite(text);
  if (rewritten === text) copyWithTimes(source, file, COPYFILE_FICLONE);
  else fs.writeFileSync(file, rewritten, { flag: 'wx', mode });
}

/** Cached bytecode is valid only for a source with the same time. */
function copyWithTimes(source: DiskPath, file: DiskPath, cloning: number): void {
  fs.copyFileSync(source, file, cloning | COPYFILE_EXCL);
  const { atime, mtimeMs } = fs.statSync(source);
  fs.utimesSync(file, atime, mtimeMs / 1000);
}
