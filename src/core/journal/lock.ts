import { randomUUID } from 'node:crypto';
import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import * as z from 'zod';
import { BusyError, codeOf, isDiskFull, messageOf, StoreError } from '../domain/errors';
import { parseJsonAs } from '../util/json';

export interface Lock {
  release(): Promise<void>;
}

const holderSchema = z.object({
  pid: z.number(),
  host: z.string(),
  startTicks: z.string().optional(),
  token: z.string(),
  /** The workspace. */
  root: z.string().optional(),
  /** The run that is being worked on. */
  runId: z.string().optional(),
});
export type Holder = z.infer<typeof holderSchema>;

const HEARTBEAT_MS = 15_000;
/** Decides where the system cannot say whether the holder still lives. */
const SILENCE_MS = 120_000;
/** How long a lock file may be empty, or a takeover last. */
const MOMENT_MS = 2000;
/** In /proc/PID/stat, counted from the field after the program's name. */
const START_TIME_FIELD = 19;

export async function acquireLock(path: string, root?: string, runId?: string): Promise<Lock> {
  const mine = JSON.stringify({
    pid: process.pid,
    host: hostname(),
    startTicks: await startTicksOf(process.pid),
    token: randomUUID(),
    root,
    runId,
  });
  const acquired = (await create(path, mine)) || (await takeOver(path, mine));
  if (!acquired) {
    const holder = await readHolder(path);
    const which = holder ? ` (process ${holder.pid})` : '';
    throw new BusyError(
      `Another proofloop run is live in this workspace${which}. Wait for it, or stop it.`,
    );
  }

  const heartbeat = setInterval(() => {
    const now = new Date();
    utimes(path, now, now).catch(() => undefined);
  }, HEARTBEAT_MS);
  heartbeat.unref();
  return {
    async release() {
      clearInterval(heartbeat);
      const isStillMine = (await readOrEmpty(path)) === mine;
      if (isStillMine) await rm(path, { force: true }).catch(() => undefined);
    },
  };
}

export async function isLocked(path: string): Promise<boolean> {
  const [holder, age] = await Promise.all([readHolder(path), ageOf(path)]);
  if (!holder) return age < MOMENT_MS;
  if (holder.host !== hostname()) return age < SILENCE_MS;
  // The start time tells the holder from a later process with the same id.
  if (holder.startTicks !== undefined) {
    return holder.startTicks === (await startTicksOf(holder.pid));
  }
  return processExists(holder.pid) && age < SILENCE_MS;
}

/** The run that a living process holds the lock for. */
export async function lockedRunId(path: string): Promise<string | undefined> {
  const runId = (await readHolder(path))?.runId;
  return runId !== undefined && (await isLocked(path)) ? runId : undefined;
}

/** A second file keeps two processes from both replacing the same stale lock. */
async function takeOver(path: string, mine: string): Promise<boolean> {
  const guard = `${path}.takeover`;
  if (await isLocked(path)) return false;
  if (!(await create(guard, mine))) {
    if (await isLocked(guard)) return false;
    await rm(guard, { force: true });
    if (!(await create(guard, mine))) return false;
  }
  try {
    if (await isLocked(path)) return false;
    await rm(path, { force: true });
    return await create(path, mine);
  } finally {
    await rm(guard, { force: true });
  }
}

async function create(path: string, content: string): Promise<boolean> {
  try {
    await writeFile(path, content, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    // On a full disk the file is made and stays empty, which would look like a live run.
    if (isDiskFull(error)) await removeIfEmpty(path);
    throw unwritable(path, error);
  }
}

async function removeIfEmpty(path: string): Promise<void> {
  const stats = await stat(path).catch(() => undefined);
  if (stats?.size === 0) await rm(path).catch(() => undefined);
}

function unwritable(path: string, error: unknown): StoreError {
  return new StoreError(
    `The store cannot be written, so nothing was changed: the lock ${path} failed (${messageOf(error)}). Make the store writable, or free some space there.`,
  );
}

export async function readHolder(path: string): Promise<Holder | undefined> {
  return parseJsonAs(holderSchema, await readOrEmpty(path));
}

function readOrEmpty(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

async function ageOf(path: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? Date.now() - stats.mtimeMs : Infinity;
}

/** Linux only. Undefined for a process that has ended, even if its parent has not noticed. */
async function startTicksOf(pid: number): Promise<string | undefined> {
  const line = await readOrEmpty(`/proc/${pid}/stat`);
  // The program's name is in brackets, and may hold spaces.
  const fieldsAfterName = line.slice(line.lastIndexOf(')') + 2).split(' ');
  const isZombie = fieldsAfterName[0] === 'Z';
  return isZombie ? undefined : fieldsAfterName[START_TIME_FIELD];
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
