import picomatch from 'picomatch';
import type { RunContext } from '../evidence';
import { matchesAny } from '../policy';
import type { Readable, Workspace } from '../workspace';
import { installedAt } from './installed';
import { notFound } from './nearest-paths';

export interface Selection {
  /** A file or a folder. */
  path?: string;
  glob?: string;
}

export interface Selected {
  source: Readable;
  files: string[];
}

/** In the workspace, or in the installed package that the path or the start of the glob names. */
export async function selectFiles(run: RunContext, selection: Selection): Promise<Selected> {
  const { path, glob } = selection;
  const scanned = picomatch.scan(glob ?? '');
  const start = path || (scanned.negated ? '' : scanned.base);
  const installed = await installedAt(run, start);
  if (!installed) return { source: run.workspace, files: await selectIn(run.workspace, selection) };

  const files = await installed.files.filesAt(installed.path);
  const rest = path ? glob : scanned.glob;
  const matching = rest ? files.filter(matcherOf(rest, installed.path)) : files;
  return { source: installed.files, files: matching };
}

/** Ignored files are among them only where the path, or the start of the glob, is itself ignored. */
async function selectIn(workspace: Workspace, selection: Selection): Promise<string[]> {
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
