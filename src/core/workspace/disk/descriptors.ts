// The calls that are made once a file. Node's callback forms take half the time of fs/promises and
// its FileHandle.
import * as fs from 'node:fs';
import { promisify } from 'node:util';
import type { DiskPath } from './names';

export const lstat = promisify(fs.lstat);
export const read = promisify(fs.read);
export const writeFile = promisify(fs.writeFile);
export const fstat = promisify(fs.fstat);
export const fchmod = promisify(fs.fchmod);
export const fchown = promisify(fs.fchown);
export const ftruncate = promisify(fs.ftruncate);
export const fdatasync = promisify(fs.fdatasync);
const open = promisify(fs.open);
const close = promisify(fs.close);

/** `bits` are the permissions of a file that this creates. */
export async function withFile<T>(
  file: DiskPath,
  flags: number | string,
  use: (descriptor: number) => Promise<T>,
  bits = 0o600,
): Promise<T> {
  const descriptor = await open(file, flags, bits);
  try {
    return await use(descriptor);
  } finally {
    await close(descriptor);
  }
}
