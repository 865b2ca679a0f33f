import { UsageError } from '../../domain/errors';
import { sameVersion, type FileChange, type FileVersion } from '../../domain/files';
import { areaOf, type Area } from '../scan/area';
import { ManifestBuilder, type Manifest } from '../store/manifest';
import type { ObjectStore } from '../store/objects';
import { checkedOutVersions, commitOf } from './checkout';
import { SUBMODULE_MODE, versionFromGit } from './index-file';

export interface Present {
  manifest: Manifest;
  areas: Area[];
  /** Whether a file that differs from its blob is to stay as it is, because it is no change of the user's. */
  isExempt: (change: FileChange) => boolean;
}

/** The present files, with each one that git would report as changed since that revision put back as a checkout would write it. */
export async function manifestOfRevision(revision: string, present: Present, objects: ObjectStore): Promise<Manifest> {
  const { areas } = present;
  const [top] = areas;
  if (!top?.git) throw new UsageError(`Comparing with ${revision} needs git and a repository that holds the workspace.`);
  const blobs = new ManifestBuilder();
  await addTree(blobs, areas, top, await commitOf(top.git.repository, revision));

  const differing = blobs.build().changesTo(present.manifest).filter((change) => !present.isExempt(change));
  const reverted = new Map<string, FileVersion | null>();
  const byArea = new Map(areas.map((area) => [area, [] as FileChange[]]));
  for (const change of differing) {
    const area = areaOf(areas, change.path);
    if (!area?.git || !change.before) reverted.set(change.path, change.before);
    else if (change.after || !area.git.index.sparse.has(change.path)) byArea.get(area)?.push(change);
  }
  for (const [{ git, base }, changes] of byArea) {
    if (!git || changes.length === 0) continue;
    for (const [path, version] of await checkedOutVersions(git.repository, base, changes, objects)) reverted.set(path, version);
  }
  return present.manifest.with([...reverted].filter(([path, version]) => !sameVersion(present.manifest.get(path), version)));
}

/** A submodule that is not cloned has no files on either side. */
async function addTree(blobs: ManifestBuilder, areas: Area[], { git, base }: Area, commit: string): Promise<void> {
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
    if (pinned && area.git) await addTree(blobs, areas, area, await commitOf(area.git.repository, pinned));
  }
}
