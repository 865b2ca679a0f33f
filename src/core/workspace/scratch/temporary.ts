import { chmod, mkdtemp, realpath, rm, rmdir, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../domain/errors';
import { descend } from '../../util/concurrency';
import { entriesOf, ifReachable, statsOf } from '../disk/files';
import { childOf, onDisk } from '../disk/names';

const NAME = /^proofloop-copy-(\d+)-\w{6}$/;
/**
 * A container that shares the folder has other process ids, so a dead-looking owner alone is not
 * enough.
 */
const STALE_AFTER_MS = 6 * 60 * 60 * 1000;

/**
 * A new folder that only its owner can enter. Copies that outlived their process, in a power cut
 * say, are removed on the way.
 */
export async function makeTemporary(): Promise<string> {
  const parent = await realpath(tmpdir());
  for (const { name, kind } of await entriesOf(parent)) {
    if (kind === 'folder' && (await isStale(parent, name))) {
      await removeTree(parent, name).catch(() => undefined);
    }
  }
  return mkdtemp(join(parent, `proofloop-copy-${process.pid}-`));
}

async function isStale(parent: string, name: string): Promise<boolean> {
  const pid = Number(NAME.exec(name)?.[1]);
  const stats = pid ? await statsOf(join(parent, name)) : undefined;
  if (
    !stats ||
    stats.uid !== (process.getuid?.() ?? stats.uid) ||
    Date.now() - stats.mtimeMs < STALE_AFTER_MS
  ) {
    return false;
  }
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/**
 * Follows no link, and gets past folders that a test made read-only. `rm` would start on every file
 * at once, and fill the memory.
 */
export async function removeTree(root: string, path: string): Promise<void> {
  const folders: string[] = [];
  const start = (await statsOf(onDisk(root, path)))?.isDirectory() ? [path] : [];
  await descend(start, async (folder) => {
    folders.push(folder);
    await ifReachable(chmod(onDisk(root, folder), 0o700));
    const below: string[] = [];
    for (const { name, kind } of await entriesOf(root, folder)) {
      if (kind === 'folder') below.push(childOf(folder, name));
      else await ifReachable(unlink(onDisk(root, childOf(folder, name))));
    }
    return below;
  });
  for (const folder of folders.reverse()) await rmdir(onDisk(root, folder)).catch(() => undefined);
  // For a single file, and for what was locked or has only just been written.
  await rm(onDisk(root, path), { recursive: true, force: true, maxRetries: 3 });
}
