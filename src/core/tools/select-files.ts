import picomatch from 'picomatch';
import { matchesAny } from '../policy';
import type { Workspace } from '../workspace';
import { notFound } from './nearest-paths';

export interface Selection {
  /** A file or a folder. */
  path?: string;
  glob?: string;
}

/** Ignored files are among them only where the path, or the start of the glob, is itself ignored. */
export async function selectFiles(workspace: Workspace, selection: Selection): Promise<string[]> {
  const { glob } = selection;
  const path = await workspace.resolve(selection.path ?? '');
  const files = await workspace.filesAt(path);
  if (files.length === 0 && path !== '') throw await notFound(workspace, path);
  if (!glob) return files;

  const matching = files.filter(matcherOf(glob, path));
  if (matching.length > 0 || path !== '') return matching;

  // A package's folder is often a link, so the rest of the glob is matched below its real path.
  const { base, glob: rest, negated } = picomatch.scan(glob);
  const folder = await workspace.resolve(base).catch(() => '');
  if (negated || folder === '') return [];
  const below = await workspace.filesAt(folder);
  return below.filter((file) => matchesAny(file.slice(folder.length + 1), [rest || '.']));
}

/** A glob starts at the root or at the folder. One with no slash matches at any depth. */
function matcherOf(glob: string, folder: string): (file: string) => boolean {
  const globs = glob.includes('/') ? [glob] : [glob, glob.replace(/^!?/, '$&**/')];
  if (folder === '') return (file) => matchesAny(file, globs);
  const fits = (name: string): boolean => matchesAny(name, globs);
  return (file) => {
    const names = [file, file.slice(folder.length + 1)];
    return glob.startsWith('!') ? names.every(fits) : names.some(fits);
  };
}
