import { createHash } from 'node:crypto';
import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';

/** No test loads these, and they are a third of a usual `node_modules`. */
const NEVER_LOADED = /\.(map|md|markdown|pyc|nbi|nbc|log|tsbuildinfo)$|^licen[cs]e(\.txt)?$/i;
const CACHE = /^(__pycache__|\.git|\.DS_Store|\..*cache)$/;
const PACKAGE_STORES = ['.pnpm', '.store', '.bun'];
const MOST_READ = { files: 500, bytes: 32 * 1024 * 1024 };

interface MarkOptions {
  /** Files that were written later are known by their bytes. */
  installedAtMs: number;
  enters?: (name: string) => boolean;
}

interface RecentFile {
  path: string;
  size: number;
  mtimeMs: number;
}

/**
 * A hash that changes when a file below the folder does. It goes by size and mtime, since a hard
 * link to a file moves its ctime. The few files that are newer than the install are read, so that a
 * generator which writes the same again before each test run changes nothing. Empty where
 * there are no files.
 *
 * The calls are synchronous, which takes a fraction of the time, and yield after each folder.
 */
export async function markOfFiles(start: string, options: MarkOptions): Promise<string> {
  const hash = createHash('sha256');
  const recent: RecentFile[] = [];
  const folders = [start];
  let isEmpty = true;
  for (const folder of folders) {
    let lines = '';
    for (const entry of entriesIn(folder)) {
      const { name } = entry;
      const path = folder + sep + name;
      if (entry.isDirectory()) {
        if (options.enters?.(name) ?? true) folders.push(path);
      } else if (entry.isSymbolicLink()) {
        lines += `${name} ${orNothing(() => readlinkSync(path))}\n`;
      } else if (entry.isFile() && !NEVER_LOADED.test(name)) {
        const { size = 0, mtimeMs = 0 } = orNothing(() => lstatSync(path)) ?? {};
        if (mtimeMs > options.installedAtMs) recent.push({ path, size, mtimeMs });
        else lines += `${name} ${size} ${mtimeMs}\n`;
      }
    }
    if (lines !== '') hash.update(`${folder}\n${lines}`);
    isEmpty &&= lines === '';
    await setImmediate();
  }
  if (isEmpty && recent.length === 0) return '';

  const bytes = recent.reduce((sum, { size }) => sum + size, 0);
  const areFew = recent.length <= MOST_READ.files && bytes <= MOST_READ.bytes;
  for (const { path, size, mtimeMs } of recent) {
    const content = areFew ? orNothing(() => readFileSync(path)) : undefined;
    hash.update(`${path} ${size}\n`).update(content ?? String(mtimeMs));
  }
  return hash.digest('hex');
}

/** 0 if none of them exists. */
export function newestTimeOf(paths: string[]): number {
  return Math.max(0, ...paths.map((path) => orNothing(() => lstatSync(path))?.mtimeMs ?? 0));
}

/** Tests write to dot folders of `node_modules`, such as `.cache`, `.vite` and `.prisma`. */
function entriesIn(folder: string): Dirent[] {
  const holdsPackages = basename(folder) === 'node_modules';
  const isToolState = (name: string): boolean =>
    holdsPackages && name.startsWith('.') && !PACKAGE_STORES.includes(name);
  const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter(({ name }) => !CACHE.test(name) && !isToolState(name));
}

/** A file may go, or be closed to us. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
