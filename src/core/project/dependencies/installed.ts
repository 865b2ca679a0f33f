// Whether what is installed is what the changed manifests and lockfiles ask for. If it is not, the
// tests ran with other packages than a fresh checkout will have.
import { basename, dirname, join } from 'node:path';
import type { InstallMismatch } from '../../domain/nature';
import { pathWithin } from '../../util/paths';
import { repositoryTop } from '../../util/repository';
import { ancestorsOf } from '../folders';
import type { InstalledPackage, Requirement } from '../installs/installs';
import { installedNodePackage } from '../installs/node';
import { installedPythonPackages } from '../installs/python';
import { readText } from '../project-files';
import { everyRequirementIn } from '../python/requirements';
import { ecosystemOfLockfile, type Locked, lockedIn, lockfileNames } from './lockfiles';
import { changesOverrides } from './manifests';
import { nodeRequirementsIn } from './node-requirements';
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
  /** The package that code in the file's folder would load. */
  installed: (name: string) => Promise<InstalledPackage | undefined>;
  /** `undefined` for a tag, a path or an address, which names no version. */
  meets: (version: string, range: string) => boolean | undefined;
}

/** One package whose entry in a manifest changed. */
interface ChangedEntry {
  name: string;
  before: Requirement | undefined;
  after: Requirement | undefined;
}

const NODE_MANIFESTS = ['package.json', 'pnpm-workspace.yaml'];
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
  if (ecosystem === 'python') return ofLockfile(list, await python(root, folder));
  if (ecosystem === 'node') return ofNodeLockfile(list, folder);
  const { unknown, known } = await ofManifest(root, list);
  // An install carries such a change into the lockfile, which is judged in its place.
  return unknown && !list.hasChangedLockfile ? [...known, ...UNREADABLE] : known;
}

async function node(folder: string): Promise<Ecosystem> {
  const { satisfies, validRange } = await import('semver');
  return {
    name: 'node',
    installed: (name) => installedNodePackage(folder, name),
    meets(version, range) {
      if (validRange(range) === null) return undefined;
      return satisfies(version, range, { includePrerelease: true });
    },
  };
}

async function python(root: string, folder: string): Promise<Ecosystem> {
  const installed = await installedPythonPackages(root, folder);
  return {
    name: 'python',
    installed: (name) => Promise.resolve(installed.get(name)),
    meets: meetsSpecifier,
  };
}

/** `unknown`: a part of the change cannot be told from the versions that are installed. */
async function ofManifest(
  root: string,
  list: ChangedList,
): Promise<{ known: Mismatch[]; unknown: boolean }> {
  const folder = dirname(join(root, list.path));
  const isNode = NODE_MANIFESTS.includes(basename(list.path));
  const ecosystem = isNode ? await node(folder) : await python(root, folder);
  const locked = await nearestLock(root, folder, ecosystem);

  const known: Mismatch[] = [];
  let unknown = await changesOverrides(list.path, list.before, list.after);
  for (const entry of await changedEntries(list, ecosystem)) {
    const mismatch = await ofEntry(entry, ecosystem, locked);
    if (mismatch === 'unknown') unknown = true;
    else if (mismatch) known.push(mismatch);
  }
  return { known, unknown };
}

async function changedEntries(list: ChangedList, ecosystem: Ecosystem): Promise<ChangedEntry[]> {
  const read = async (text: string): Promise<Map<string, Requirement>> =>
    ecosystem.name === 'node' ? nodeRequirementsIn(text) : everyRequirementIn(list.path, text);
  const old = await read(list.before);
  const current = await read(list.after);
  return [...new Set([...current.keys(), ...old.keys()])]
    .map((name) => ({ name, before: old.get(name), after: current.get(name) }))
    .filter(({ before, after }) => before?.range !== after?.range);
}

async function ofEntry(
  { name, before, after }: ChangedEntry,
  ecosystem: Ecosystem,
  locked: Locked | undefined,
): Promise<Mismatch | 'unknown' | undefined> {
  const found = await ecosystem.installed(name);
  if (!found) return after && !after.mayBeAbsent ? { name, wanted: after.range } : undefined;
  const { version: installed, isOwn } = found;
  if (installed === undefined) return undefined;
  // The project's own packages are there whatever a lockfile says.
  const isLocked = isOwn || locked?.get(name)?.has(installed) === true;
  // Another package may still need one that was removed.
  if (!after) return isLocked ? undefined : { name, installed };

  const wanted = after.range;
  const isMet = ecosystem.meets(installed, wanted);
  if (isMet === false) return { name, wanted, installed };
  if (locked && !isLocked) return { name, wanted, installed, isUnlocked: true };
  return isMet === undefined && before && !isOwn ? 'unknown' : undefined;
}

/** Never from above the repository: many a home folder holds a stray one. */
async function nearestLock(
  root: string,
  start: string,
  { name }: Ecosystem,
): Promise<Locked | undefined> {
  const top = await repositoryTop(root);
  for (const folder of ancestorsOf(start)) {
    if (pathWithin(top, folder) === undefined) break;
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
    const found = await ecosystem.installed(name);
    const versions = [found?.isOwn ? undefined : found?.version, ...(nested?.get(name) ?? [])];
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
