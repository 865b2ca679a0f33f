// Whether what is installed is what the changed manifests and lockfiles ask for. If it is not, the
// tests ran with other packages than a fresh checkout will have.
import { basename, dirname, join } from 'node:path';
import type { InstallMismatch } from '../../domain/nature';
import { ancestorsOf } from '../folders';
import { installedNodeVersion, nodeRangesIn } from '../installs/node';
import { pythonInstalls } from '../installs/python';
import { readText } from '../project-files';
import { everyRequirementIn } from '../python/requirements';
import { ecosystemOfLockfile, type Locked, lockedIn, lockfileNames } from './lockfiles';
import { meetsSpecifier } from './python-versions';

/** A file that is not there has no text. */
export interface ChangedList {
  path: string;
  before: string;
  after: string;
  /** A lockfile is among the changed files. */
  hasChangedLockfile: boolean;
}

type Mismatch = Omit<InstallMismatch, 'file'>;

interface Ecosystem {
  name: 'node' | 'python';
  /** The version that code in the file's folder would load. */
  installed: (name: string) => Promise<string | undefined>;
  meets: (version: string, range: string) => boolean;
}

const UNREADABLE: Mismatch[] = [{}];
/** Go, Cargo and Maven fetch what these name whenever they run the tests. */
const FETCHING_MANIFESTS = ['go.mod', 'Cargo.toml', 'pom.xml'];

export async function findMismatches(root: string, list: ChangedList): Promise<InstallMismatch[]> {
  const mismatches = await mismatchesOf(root, list);
  return mismatches.map((mismatch) => ({ file: list.path, ...mismatch }));
}

async function mismatchesOf(root: string, list: ChangedList): Promise<Mismatch[]> {
  const folder = dirname(join(root, list.path));
  const name = basename(list.path);
  const ecosystem = ecosystemOfLockfile(name);
  if (ecosystem === 'fetched' || FETCHING_MANIFESTS.includes(name)) return [];
  if (ecosystem === 'other') return UNREADABLE;
  if (ecosystem === 'python') return ofLockfile(list, await python(root));
  if (ecosystem === 'node') return ofNodeLockfile(list, folder);
  // An install carries its catalogs into the lockfile, which is judged in its place.
  if (name === 'pnpm-workspace.yaml') return list.hasChangedLockfile ? [] : UNREADABLE;

  if (name === 'package.json') {
    const declared = { before: nodeRangesIn(list.before), after: nodeRangesIn(list.after) };
    return ofManifest(declared, await node(folder), folder);
  }
  const before = await everyRequirementIn(list.path, list.before);
  const after = await everyRequirementIn(list.path, list.after);
  return ofManifest({ before, after }, await python(root), folder);
}

async function node(folder: string): Promise<Ecosystem> {
  const { satisfies, validRange } = await import('semver');
  return {
    name: 'node',
    installed: (name) => installedNodeVersion(folder, name),
    // A tag, a path or an address names no version.
    meets: (version, range) =>
      validRange(range) === null || satisfies(version, range, { includePrerelease: true }),
  };
}

async function python(root: string): Promise<Ecosystem> {
  const { versions } = await pythonInstalls(root);
  const installed = new Map(Object.entries(versions));
  return {
    name: 'python',
    installed: (name) => Promise.resolve(installed.get(name)),
    meets: meetsSpecifier,
  };
}

async function ofManifest(
  { before, after }: Record<'before' | 'after', Map<string, string>>,
  ecosystem: Ecosystem,
  folder: string,
): Promise<Mismatch[]> {
  const locked = await nearestLock(folder, ecosystem);
  const mismatches: Mismatch[] = [];
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const wanted = after.get(name);
    if (wanted === before.get(name)) continue;
    const installed = await ecosystem.installed(name);
    const isLocked = installed !== undefined && locked?.get(name)?.has(installed) === true;
    if (wanted === undefined) {
      // Another package may still need it.
      if (installed !== undefined && !isLocked) mismatches.push({ name, installed });
    } else if (installed === undefined || !ecosystem.meets(installed, wanted)) {
      mismatches.push({ name, wanted, installed });
    } else if (locked && !isLocked) {
      mismatches.push({ name, wanted, installed, isUnlocked: true });
    }
  }
  return mismatches;
}

async function nearestLock(start: string, { name }: Ecosystem): Promise<Locked | undefined> {
  for (const folder of ancestorsOf(start)) {
    for (const file of lockfileNames(name)) {
      const text = await readText(folder, file);
      if (text) return lockedIn(file, text);
    }
  }
  return undefined;
}

/** A locked package that is absent may be for another platform. */
async function ofLockfile(
  { path, before, after }: ChangedList,
  ecosystem: Ecosystem,
  nested?: Locked,
): Promise<Mismatch[]> {
  const old = await lockedIn(path, before);
  const locked = await lockedIn(path, after);
  if (!locked) return UNREADABLE;

  const mismatches: Mismatch[] = [];
  let isAnyInstalled = false;
  for (const name of new Set([...locked.keys(), ...(old?.keys() ?? [])])) {
    const versions = [await ecosystem.installed(name), ...(nested?.get(name) ?? [])];
    const installed = versions.filter((version) => version !== undefined);
    isAnyInstalled ||= installed.length > 0;
    const wanted = listOf(locked.get(name));
    if (wanted === listOf(old?.get(name))) continue;
    const stray = installed.find((version) => !locked.get(name)?.has(version));
    if (stray !== undefined) mismatches.push({ name, wanted, installed: stray });
  }
  return isAnyInstalled || locked.size === 0 ? mismatches : UNREADABLE;
}

function listOf(versions: Set<string> | undefined): string | undefined {
  return versions && [...versions].sort().join(' or ');
}

async function ofNodeLockfile(list: ChangedList, folder: string): Promise<Mismatch[]> {
  return ofLockfile(list, await node(folder), await installRecord(folder, basename(list.path)));
}

/** npm and pnpm record all that they installed, at any depth, in the form of their lockfile. */
async function installRecord(folder: string, lockfile: string): Promise<Locked | undefined> {
  const record = lockfile === 'pnpm-lock.yaml' ? '.pnpm/lock.yaml' : `.${lockfile}`;
  const text = await readText(folder, 'node_modules', record);
  return text === undefined ? undefined : lockedIn(lockfile, text);
}
