import type { FileChange, SnapshotId } from '../domain/files';
import { isProtected } from '../policy';
import { isTestPath, roleOf } from '../runners';
import type { RunContext } from './run-context';

const CACHE =
  /(^|\/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output|\.tap|\.vite|\.cache|htmlcov|lcov-report)\/|(^|\/)\.coverage(\.[^/]*)?$|^coverage\/|\.(pyc|tsbuildinfo)$/;
const REPORT =
  /\.(log|lcov|profraw|coverprofile)$|(^|\/)(junit|coverage|lcov|test-results?|test-report)[^/]*\.(xml|json|info|out|txt|html|tap)$|(^|\/)(test-results|test-reports|surefire-reports|coverage)\/[^]*\.(xml|json|info|txt|html|css|png)$/;
/** Made by a build or by a test for its own use, so new code in one is nobody's change. */
const OUTPUT_FOLDER =
  /(^|\/)(dist|build|out|target|node_modules|\.?tmp[^/]*|\.?temp([-_.\d][^/]*)?|[^/]+\.egg-info)\//;
const GENERATED_LOCKFILE = /(^|\/)(Cargo\.lock|go\.sum|uv\.lock|package-lock\.json)$/;
const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|c|cc|cpp|h|hpp|cs|rb|php|swift|sh|snap|ambr)$/;
const AMONG_SOURCE = /^(src|app)\/.*\.(json|ya?ml|toml|html|s?css|sql|graphql)$/;

/** What a test run may leave behind without having changed the project. When in doubt, it is a change. */
function isTestLeftover({ path, before, after }: FileChange): boolean {
  if (CACHE.test(path)) return before === null || !CODE.test(path) || path.includes('lcov-report/');
  const isExpectation = roleOf(path, { before: null, after: null }) === 'snapshot';
  if (isExpectation || (before !== null && isTestPath(path))) return false;
  if (REPORT.test(path)) return true;
  if (before !== null || after === null) return false;
  return (
    OUTPUT_FOLDER.test(path) ||
    GENERATED_LOCKFILE.test(path) ||
    !(CODE.test(path) || isProtected(path) || AMONG_SOURCE.test(path))
  );
}

export interface Measured {
  snapshot: SnapshotId;
  /** By the process. */
  changes: FileChange[];
  /** Saved in the editor meanwhile. */
  byUser: FileChange[];
}

/** What changed while a process ran in the workspace. Its leftovers leave the snapshot, for as long as nobody else touches them. */
export async function measureChanges(
  run: RunContext,
  since: { snapshot: SnapshotId; time: number },
  process: 'tests' | 'command',
): Promise<Measured> {
  const { workspace, host, log } = run;
  const found = await workspace.snapshot();
  if (found === since.snapshot) return { snapshot: found, changes: [], byUser: [] };
  const all = await workspace.diff(since.snapshot, found);
  const saved = new Set(host.editor?.savedSince(since.time));
  const isLeftover = (change: FileChange): boolean =>
    !saved.has(change.path) &&
    !log.state.edits.has(change.path) &&
    (process === 'tests'
      ? isTestLeftover(change)
      : change.before === null && CACHE.test(change.path));
  const leftovers = all.filter(isLeftover);
  if (leftovers.length > 0) await workspace.leaveOut(leftovers);
  const onlySeeming = new Set(await workspace.changesOfVisibility(all, since.time));
  const real = all.filter((change) => !isLeftover(change) && !onlySeeming.has(change));
  return {
    snapshot: leftovers.length > 0 ? await workspace.snapshot() : found,
    changes: real.filter(({ path }) => !saved.has(path)),
    byUser: real.filter(({ path }) => saved.has(path)),
  };
}
