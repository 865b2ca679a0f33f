import { join } from 'node:path';
import { UsageError } from '../domain/errors';
import { sameVersion, type FileChange, type FileVersion } from '../domain/files';
import { quoteArgument } from '../process';
import { ancestorsOf } from '../project';
import { statsOf } from './disk/files';
import { versionOnDisk } from './disk/read';
import { blobSizes } from './git/blobs';
import { checkedOutVersions, commitOf } from './git/checkout';
import { SUBMODULE_MODE, versionFromGit } from './git/index-file';
import type { Repository } from './git/repository';
import { areaOf, committedHash, type Area } from './scan/area';
import { ManifestBuilder, type Manifest } from './store/manifest';
import type { ObjectStore } from './store/objects';

export interface Present {
  root: string;
  /** The latest snapshot. */
  manifest: Manifest;
  areas: Area[];
  /** Paths that snapshots hold even if they are ignored. */
  tracked: ReadonlySet<string>;
  leftovers: FileChange[];
}

export async function isCommitted(
  root: string,
  paths: string[],
  present: Present,
  objects: ObjectStore,
): Promise<boolean> {
  const { manifest, areas } = present;
  const atHead = await manifestOfRevision('HEAD', present, objects).catch((error: unknown) => {
    if (error instanceof UsageError) return undefined;
    throw error;
  });
  if (!atHead) return false;
  for (const path of paths) {
    if (!sameVersion(atHead.get(path), manifest.get(path))) return false;
    if (!areaOf(areas, path)?.git?.isCommitted(path)) return false;
    // An ignored file has no change that git would show, but git cannot give it back either.
    if (!committedHash(areas, path) && (await versionOnDisk(root, path))) return false;
  }
  return true;
}

/**
 * The present files, with each one that git would report as changed since that revision put back as
 * a checkout would write it.
 */
export async function manifestOfRevision(
  revision: string,
  present: Present,
  objects: ObjectStore,
): Promise<Manifest> {
  const { areas } = present;
  const top = await topAreaFor(revision, present);
  const blobs = new ManifestBuilder();
  await addTree(blobs, areas, top, await commitOf(top.git.repository, revision));

  const differing = seenByGit(blobs.build().changesTo(present.manifest), present);
  const reverted = new Map<string, FileVersion | null>();
  const byArea = new Map(areas.map((area) => [area, [] as FileChange[]]));
  for (const change of differing) {
    const area = areaOf(areas, change.path);
    if (!area?.git || !change.before) reverted.set(change.path, change.before);
    else if (change.after || !area.git.index.sparse.has(change.path)) {
      byArea.get(area)?.push(change);
    }
  }
  for (const [{ git, base }, changes] of byArea) {
    if (!git || changes.length === 0) continue;
    await requireOldBlobs(git.repository, changes, revision);
    for (const [path, version] of await checkedOutVersions(
      git.repository,
      base,
      changes,
      objects,
    )) {
      reverted.set(path, version);
    }
  }
  return present.manifest.with(reverted);
}

export async function commitOfRevision(revision: string, present: Present): Promise<string> {
  const { git } = await topAreaFor(revision, present);
  return commitOf(git.repository, revision);
}

async function topAreaFor(
  revision: string,
  { root, areas: [top] }: Present,
): Promise<Area & { git: NonNullable<Area['git']> }> {
  if (top?.git) return { ...top, git: top.git };
  throw new UsageError(`Comparing with ${revision} needs git and ${await whyNoRepository(root)}`);
}

async function whyNoRepository(root: string): Promise<string> {
  for (const folder of ancestorsOf(root)) {
    const gitFolder = await statsOf(join(folder, '.git'));
    if (!gitFolder) continue;
    const owners = [gitFolder.uid, (await statsOf(folder))?.uid];
    if (!process.getuid || owners.every((owner) => owner === process.getuid?.())) break;
    return (
      `a repository that it trusts. ${folder} belongs to another user. If you trust it, run ` +
      `\`git config --global --add safe.directory ${quoteArgument(folder)}\`.`
    );
  }
  return 'a repository that holds the workspace.';
}

/** We never let git fetch, and a file without its old bytes would be missing from the base. */
async function requireOldBlobs(
  repository: Repository,
  changes: FileChange[],
  revision: string,
): Promise<void> {
  if (!repository.isPartialClone) return;
  const hashes = changes.flatMap(({ before }) => before?.hash ?? []);
  if (!(await blobSizes(repository, hashes)).some(Number.isNaN)) return;
  throw new UsageError(
    `${repository.top} is a partial clone, and lacks the old contents of files that changed ` +
      `since ${revision}. To fetch them, run \`git diff --stat ${quoteArgument(revision)}\`.`,
  );
}

/**
 * Less the differences that are of our own making: an ignored file that we track, and a leftover
 * that we hide.
 */
function seenByGit(changes: FileChange[], { areas, tracked, leftovers }: Present): FileChange[] {
  const onDisk = new Map(leftovers.map(({ path, after }) => [path, after]));
  return changes.filter(({ path, before }) => {
    const area = areaOf(areas, path);
    const isIgnored =
      tracked.has(path) &&
      !before &&
      !area?.uncertain.has(path) &&
      !area?.git?.index.manifest.get(path);
    const leftover = onDisk.get(path);
    return !isIgnored && (leftover === undefined || !sameVersion(before, leftover));
  });
}

/** A submodule that is not cloned has no files on either side. */
async function addTree(
  blobs: ManifestBuilder,
  areas: Area[],
  { git, base }: Area,
  commit: string,
): Promise<void> {
  const submodules = new Map<string, string>();
  for await (const batch of git?.repository.batches(['ls-tree', '-r', '-z', commit]) ?? []) {
    for (const record of batch) {
      const tab = record.indexOf('\t');
      const [mode = '', , hash = ''] = record.slice(0, tab).split(' ');
      const path = base + record.slice(tab + 1);
      if (mode === SUBMODULE_MODE) submodules.set(`${path}/`, hash);
      else blobs.add(path, versionFromGit(mode, hash));
    }
  }
  for (const area of areas) {
    const pinned = submodules.get(area.base);
    if (pinned && area.git) {
      await addTree(blobs, areas, area, await commitOf(area.git.repository, pinned));
    }
  }
}
