// Benchmarks call the product as tests do, but no test runs them.
import type { ComparedChange } from '../domain/evidence';
import { benchmarkFolderOf, couldLoad, isCodePath, isTestPath } from '../project';
import type { Workspace } from '../workspace';
import { findLoaders } from './loaded-files';

/** A folder from which the source or a test loads a file is part of the product, whatever its name. */
export async function withBenchmarks(
  workspace: Workspace,
  changes: ComparedChange[],
): Promise<ComparedChange[]> {
  const folders = new Set(changes.flatMap(({ path }) => benchmarkFolderOf(path) ?? []));
  if (folders.size === 0) return changes;
  const isInFolders = (path: string): boolean => folders.has(benchmarkFolderOf(path) ?? '');
  const files = (await workspace.listFiles()).filter(isInFolders);
  const isSourceOrTest = (path: string, target: string): boolean =>
    !isInFolders(path) && (couldLoad(path, target) || (isTestPath(path) && isCodePath(path)));
  const loaded = await findLoaders(workspace, files.filter(isCodePath), isSourceOrTest);
  for (const path of loaded.keys()) folders.delete(benchmarkFolderOf(path) ?? '');

  return changes.map((change) => {
    const isBenchmark = isInFolders(change.path) && change.nature === undefined;
    return isBenchmark && change.loadedBy === undefined ? { ...change, isBenchmark } : change;
  });
}
