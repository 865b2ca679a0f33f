// Tells what a process leaves behind from what it changes. When in doubt, it is a change.
import type { FileChange } from '../domain/files';
import { isProtected } from '../policy';
import { isTestPath, roleByName } from '../project';

const TOOL_CACHES = [
  /(^|\/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis)\//,
  /(^|\/)(\.nyc_output|\.tap|\.vite|\.cache|htmlcov|lcov-report)\//,
  /(^|\/)\.coverage(\.[^/]*)?$/,
  /^coverage\//,
  /\.(pyc|tsbuildinfo)$/,
];
const REPORTS = [
  /\.(log|lcov|profraw|coverprofile)$/,
  /(^|\/)(junit|coverage|lcov|test-results?|test-report)[^/]*\.(xml|json|info|out|txt|html|tap)$/,
  /(^|\/)(test-results|test-reports|surefire-reports|coverage)\/[^]*\.(xml|json|info|txt|html|css|png)$/,
];
const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|node_modules|[^/]+\.egg-info)\//;
/** Such as `.eslintcache` and `.parcel-cache/`. */
const CACHE_BY_NAME = /cache(\/|$)/;
/** Made by a build, or by a test for its own use, so even new code there is nobody's change. */
const GENERATED = [
  BUILD_OUTPUT,
  /(^|\/)(\.?tmp[^/]*|\.?temp([-_.\d][^/]*)?)\//,
  /(^|\/)(Cargo\.lock|go\.sum|uv\.lock|package-lock\.json)$/,
];
const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|c|cc|cpp|h|hpp|cs|rb|php|swift|sh|snap|ambr)$/;
const DATA_AMONG_SOURCE = /^(src|app)\/.*\.(json|ya?ml|toml|html|s?css|sql|graphql)$/;

export function isReport(path: string): boolean {
  return isAmong(REPORTS, path);
}

/** Of an ignored path: a tool makes it again. A folder's path ends in a slash. */
export function isDisposable(path: string): boolean {
  return isToolCache(path) || BUILD_OUTPUT.test(path) || CACHE_BY_NAME.test(path);
}

function isToolCache(path: string): boolean {
  return isAmong(TOOL_CACHES, path);
}

/** A command may be meant to write any file, so only a new cache is its leftover. */
export function isCommandLeftover({ path, before }: FileChange): boolean {
  return before === null && isToolCache(path);
}

export function isTestLeftover({ path, before, after }: FileChange): boolean {
  const existed = before !== null;
  if (isToolCache(path)) {
    // An HTML coverage report has scripts of its own.
    const isProjectCode = existed && CODE.test(path) && !path.includes('lcov-report/');
    return !isProjectCode;
  }

  const isSnapshot = roleByName(path) === 'snapshot';
  const isFixture = existed && isTestPath(path);
  if (isSnapshot || isFixture) return false;
  if (isAmong(REPORTS, path)) return true;
  if (existed || after === null) return false;
  if (isAmong(GENERATED, path)) return true;

  const looksLikeProjectFile = CODE.test(path) || DATA_AMONG_SOURCE.test(path) || isProtected(path);
  return !looksLikeProjectFile;
}

function isAmong(patterns: RegExp[], path: string): boolean {
  return patterns.some((pattern) => pattern.test(path));
}
