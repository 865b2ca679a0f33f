import { createHash } from 'node:crypto';
import { chmodSync, rmdirSync, unlinkSync } from 'node:fs';
import { access, constants, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../../domain/errors';
import { findAsync } from '../../project';
import { entriesOf, statsOf } from '../disk/files';
import { childOf, onDisk } from '../disk/names';
import { holds } from './layout';

/** A hash of the workspace's path, or else a process id and a random part. */
const NAME = /^proofloop-copy-(?:[0-9a-f]{12}|(\d+)-\w{6})$/;
/**
 * A container that shares the folder has other process ids, so a dead-looking owner alone is not
 * enough.
 */
const STALE_AFTER_MS = 6 * 60 * 60 * 1000;
const PACKAGE_FOLDERS = ['node_modules', 'vendor', '.venv', 'venv', '.yarn'];

/**
 * The system's temporary folder. A hard link cannot cross file systems, so for a project with
 * packages another folder is taken if only that one is on the project's.
 */
export async function parentForCopy(top: string, root: string): Promise<string> {
  const usual = await realpath(tmpdir());
  const folders = PACKAGE_FOLDERS.flatMap((name) => [join(top, name), join(root, name)]);
  const packages = (await Promise.all(folders.map(statsOf))).find(Boolean);
  if (!packages || packages.dev === (await statsOf(usual))?.dev) return usual;

  const others = ['/var/tmp', process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache')];
  const suitable = await findAsync(others, async (folder) => {
    const isWritable = await access(folder, constants.W_OK).then(
      () => true,
      () => false,
    );
    return isWritable && !holds(top, folder) && (await statsOf(folder))?.dev === packages.dev;
  });
  return suitable === undefined ? usual : realpath(suitable);
}

/**
 * A new folder that only its owner can enter. Copies that outlived their process, in a power cut
 * say, are removed on the way. A workspace gets the same name each time, unless that is taken,
 * because Go and other tools key their caches by the path.
 */
export async function makeTemporary(parent: string, root: string): Promise<string> {
  for (const { name, kind } of await entriesOf(parent)) {
    if (kind === 'folder' && (await isStale(parent, name))) {
      await removeTree(parent, name).catch(() => undefined);
    }
  }
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 12);
  const usual = join(parent, `proofloop-copy-${hash}`);
  try {
    await mkdir(usual, { mode: 0o700 });
    return usual;
  } catch {
    return mkdtemp(join(parent, `proofloop-copy-${process.pid}-`));
  }
}

async function isStale(parent: string, name: string): Promise<boolean> {
  const [isCopy, pid] = NAME.exec(name) ?? [];
  const stats = isCopy ? await statsOf(join(parent, name)) : undefined;
  if (
    !stats ||
    stats.uid !== (process.getuid?.() ?? stats.uid) ||
    Date.now() - stats.mtimeMs < STALE_AFTER_MS
  ) {
    return false;
  }
  if (pid === undefined) return true;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/**
 * Follows no link, and gets past folders that a test made read-only. `rm` would start on every file
 * at once, and fill the memory. Within a folder the calls are synchronous, which is much faster.
 */
export async function removeTree(root: string, path: string): Promise<void> {
  const folders = (await statsOf(onDisk(root, path)))?.isDirectory() ? [path] : [];
  for (const folder of folders) {
    ifPossible(() => chmodSync(onDisk(root, folder), 0o700));
    for (const { name, kind } of await entriesOf(root, folder)) {
      if (kind === 'folder') folders.push(childOf(folder, name));
      else ifPossible(() => unlinkSync(onDisk(root, childOf(folder, name))));
    }
  }
  for (const folder of folders.reverse()) {
    ifPossible(() => rmdirSync(onDisk(root, folder)));
    await setImmediate();
  }
  // For a single file, and for what was locked or has only just been written.
  await rm(onDisk(root, path), { recursive: true, force: true, maxRetries: 3 });
}

function ifPossible(step: () => void): void {
  try {
    step();
  } catch {
    // The final `rm` tries again, and reports it.
  }
}
