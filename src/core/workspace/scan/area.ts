import type { IndexListing } from '../git/index-file';
import type { Repository } from '../git/repository';
import { IgnoreRules, isAlwaysIgnored, isInMarkedFolder } from './ignore-rules';

/**
 * A part of the workspace with ignore rules of its own: a repository, or a folder without one.
 * Paths are the workspace's.
 */
export interface Area {
  /** Its folder: empty, or ending in a slash. */
  base: string;
  /** The files that have to be looked at, because no index can speak for them. */
  uncertain: Set<string>;
  /** Folders in it that are areas themselves. */
  nested: string[];
  /** Where there is no git to ask: what is ignored. A folder's path ends in a slash. */
  ignored?: string[];
  git?: {
    repository: Repository;
    index: IndexListing;
    /**
     * Its other worktrees that lie in it, as agents make them. They count as ignored, or each would
     * be a change that adds the whole project. Their paths end in a slash.
     */
    worktrees: string[];
    /**
     * Whether the index's blob for that path is in the last commit, and so is safe from pruning for
     * now.
     */
    isCommitted: (path: string) => boolean;
  };
}

/** The innermost. */
export function areaOf(areas: Area[], path: string): Area | undefined {
  return areas.findLast(({ base }) => path.startsWith(base));
}

/** The hash under which git holds that file for good, if it does. */
export function committedHash(areas: Area[], path: string): string | undefined {
  const git = areaOf(areas, path)?.git;
  return git?.isCommitted(path) ? git.index.manifest.get(path)?.hash : undefined;
}

/** Those of the paths that a scan would leave out. A folder's path ends in a slash. */
export async function ignoredAmong(
  root: string,
  areas: Area[],
  paths: string[],
): Promise<Set<string>> {
  const ignored = new Set<string>();
  const byArea = new Map(areas.map((area) => [area, [] as string[]]));
  for (const path of paths) {
    const area = areaOf(areas, path);
    if (!area || path === area.base || area.git?.index.manifest.get(path)) continue;
    if (isAlwaysIgnored(path) || (await isInMarkedFolder(root, area.base, path))) ignored.add(path);
    else if (area.git?.worktrees.some((folder) => path.startsWith(folder))) ignored.add(path);
    else if (area.git) byArea.get(area)?.push(path);
    else if (await new IgnoreRules(root).excludesBelow(area.base, path)) ignored.add(path);
  }
  for (const [{ base, git }, asked] of byArea) {
    if (!git || asked.length === 0) continue;
    // "./" keeps a name that starts with a colon from being read as a pathspec's magic. Git finds
    // out by itself what is a folder.
    const byInput = new Map(
      asked.map((path) => [`./${path.slice(base.length).replace(/\/$/, '')}`, path]),
    );
    const input = [...byInput.keys()].join('\0');
    const answers = await git.repository.list(['check-ignore', '-z', '--stdin', '--no-index'], {
      input,
      alsoFine: [1, 128],
    });
    for (const answer of answers) ignored.add(byInput.get(answer) ?? answer);
  }
  return ignored;
}
