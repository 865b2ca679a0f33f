// What a change does to the packages that a scratch copy shares with the workspace: npm's and Python's.
import { posix } from 'node:path';
import { everyRangeIn, parseManifest } from '../commands/manifest';
import { requirementsIn } from '../python/requirements';

export interface ChangedDependencies {
  /** Those for run time that both versions of the manifest have, with different ranges. */
  bumped: string[];
  /** Those that only the old version has. */
  removed: string[];
}

interface Declared {
  names: Set<string>;
  runtimeRanges: Map<string, string>;
}

const LOCAL_RANGE = /^(workspace|link):/;

/** `null` stands for no file. A file that is no manifest has none. */
export async function changedDependenciesIn(
  path: string,
  { before, after }: Record<'before' | 'after', string | null>,
): Promise<ChangedDependencies> {
  const old = await declaredIn(path, before ?? '');
  const current = await declaredIn(path, after ?? '');
  const bumped = [...current.runtimeRanges]
    .filter(([name, range]) => old.runtimeRanges.has(name) && old.runtimeRanges.get(name) !== range)
    .map(([name]) => name);
  const removed = [...old.names].filter((name) => !current.names.has(name));
  return { bumped: bumped.sort(), removed };
}

async function declaredIn(path: string, text: string): Promise<Declared> {
  if (posix.basename(path) === 'package.json') return declaredForNode(text);
  const runtimeRanges = await requirementsIn(path, text, 'runtime');
  runtimeRanges.delete('python');
  return { names: new Set(runtimeRanges.keys()), runtimeRanges };
}

function declaredForNode(text: string): Declared {
  const manifest = parseManifest(text);
  const forRuntime = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
  return {
    names: new Set(Object.keys(everyRangeIn(manifest))),
    runtimeRanges: new Map(forRuntime.filter(([, range]) => !LOCAL_RANGE.test(range))),
  };
}
