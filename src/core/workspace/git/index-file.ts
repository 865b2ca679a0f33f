import type { FileVersion } from '../../domain/files';
import { fileMode } from '../disk/platform';
import { ManifestBuilder, type Manifest } from '../store/manifest';
import type { Repository } from './repository';

export const SUBMODULE_MODE = '160000';
const LINK_MODE = '120000';

/** What git's index says. Paths are relative to the workspace. */
export interface IndexListing {
  /** The blobs, which are the raw files only where git converts nothing. */
  manifest: Manifest;
  count: number;
  submodules: string[];
  /**
   * Entries that git does not compare with the disk: in conflict, assumed unchanged, or outside a
   * sparse checkout.
   */
  unwatched: string[];
  /** Of those, the ones whose absence is no deletion. */
  sparse: Set<string>;
}

export function versionFromGit(mode: string, hash: string): FileVersion {
  if (mode === LINK_MODE) return { hash, mode: 'link' };
  return { hash, mode: fileMode(parseInt(mode, 8)) };
}

/** `base` is the repository's folder within the workspace: empty, or ending in a slash. */
export async function listIndex(
  repository: Repository,
  base: string,
  checkCount: (count: number) => void,
): Promise<IndexListing> {
  const builder = new ManifestBuilder();
  const submodules = new Set<string>();
  const unwatched = new Set<string>();
  const sparse = new Set<string>();
  const linksAreFiles = repository.isOff('core.symlinks', 'true');
  let count = 0;
  for await (const batch of repository.batches(['ls-files', '-z', '--stage', '-v'])) {
    // A record is "H 100644 <hash> 0<tab><path>": flag, mode, hash, merge stage.
    for (const record of batch) {
      const tab = record.indexOf('\t');
      const path = base + record.slice(tab + 1);
      const flag = record[0];
      const mode = record.slice(2, 8);
      const mergeStage = record[tab - 1];
      if (mode === SUBMODULE_MODE) {
        submodules.add(path);
        continue;
      }
      if (flag !== 'H' || (linksAreFiles && mode === LINK_MODE)) unwatched.add(path);
      if (flag === 'S' || flag === 's') sparse.add(path);
      if (mergeStage === '0') builder.add(path, versionFromGit(mode, record.slice(9, tab - 2)));
      count++;
    }
    checkCount(count - sparse.size);
  }
  return {
    manifest: builder.build(),
    count,
    submodules: [...submodules],
    unwatched: [...unwatched],
    sparse,
  };
}
