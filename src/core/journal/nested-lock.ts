// A folder and one inside it share files but not a store, so each has to look for the other's lock.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BusyError } from '../domain/errors';
import { forEachLimited } from '../util/concurrency';
import { pathWithin } from '../util/paths';
import { acquireLock, isLocked, type Lock, readHolder } from './lock';

/** How long the outer of two runs that start together waits for the inner one to give way. */
const WAITS_MS = [20, 80, 200];

interface Rival {
  root: string;
  pid: number;
  isOuter: boolean;
}

/** Each takes its own lock before it looks, so of two that start together one sees the other. */
export async function acquireNestedLock(
  lockPath: string,
  root: string,
  runId?: string,
): Promise<Lock> {
  const lock = await acquireLock(lockPath, root, runId);
  let rival = await findRival(lockPath, root);
  for (const waitMs of WAITS_MS) {
    if (!rival || rival.isOuter) break;
    await sleep(waitMs);
    rival = await findRival(lockPath, root);
  }
  if (!rival) return lock;

  await lock.release();
  const relation = rival.isOuter ? 'which holds this folder' : 'which is inside this folder';
  throw new BusyError(
    `Another proofloop run is live in ${rival.root}, ${relation} (process ${rival.pid}). Wait for it, or stop it.`,
  );
}

async function findRival(lockPath: string, root: string): Promise<Rival | undefined> {
  const stores = dirname(dirname(lockPath));
  const names = await readdir(stores).catch(() => []);
  const locks = names.map((name) => join(stores, name, basename(lockPath)));
  const rivals: Rival[] = [];
  await forEachLimited(locks, async (path) => {
    const holder = path === lockPath ? undefined : await readHolder(path);
    if (holder?.root === undefined) return;
    const isOuter = pathWithin(holder.root, root) !== undefined;
    const isInner = pathWithin(root, holder.root) !== undefined;
    if ((isOuter || isInner) && (await isLocked(path))) {
      rivals.push({ root: holder.root, pid: holder.pid, isOuter });
    }
  });
  return rivals.find(({ isOuter }) => isOuter) ?? rivals[0];
}
