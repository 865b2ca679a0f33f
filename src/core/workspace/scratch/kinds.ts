// What an ignored file or folder is, going by its name. Old build output in a copy would let tests
// pass on source that is broken.
import { basename, dirname } from 'node:path';

const BUILD_FOLDERS = new RegExp(
  '^(_?(dist|build|out|output|lib|target|bin|obj|esm?|cjs|umd|pkg|release|debug|compiled|bundles?|classes|site)([-_.].*)?|' +
    '.*[-_.](dist|build|out)|\\.(next|nuxt|output|svelte-kit|astro|angular|docusaurus|tshy.*|wireit)|bazel-.*)$',
  'i',
);
const BUILT_FILES =
  /\.(map|d\.[cm]?ts|class|jar|war|o|a|so|dylib|dll|exe|pyd|node|wasm|rlib|beam|whl|tgz)$|\.so\.\d/i;
const SCRIPTS = /\.[cm]?jsx?$/i;
const SETTINGS_IN_A_SCRIPT =
  /(^|[-_.])(config|settings|local|env|secrets?|credentials|version|pnp)[-_.]/i;
const CACHES_AND_LOGS = new RegExp(
  '^(\\.(git|hg|svn|jj|idea|DS_Store|nyc_output|turbo|nx|gradle|tox|nox|hypothesis|vite|vite-temp|vitest|tap|tmp|coverage(\\..*)?)|' +
    '__pycache__|coverage|htmlcov|\\..*cache|.*\\.(log|pyc|tsbuildinfo|pid|swp|proofloop-tmp))$',
);
const TEST_HOOKS =
  /^(conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml)|\.mocharc(\.\w+)?|\.taprc|__mocks__|(jest|vitest)\.config\.\w+)$/;
const INSTALLED =
  /^(vendor|\.yarn|bower_components|jspm_packages|__pypackages__|\.pixi|\.bundle|Pods)$/;
const INSTALL_RECORDS = /(^|\/)(\.pnp\.[\w.]+|\.yarn\/install-state\.gz)$/;
const GENERATED = /(^|[/._-])(gen|generated|autogen|codegen|pb2?|pb2_grpc)[/._-]/i;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php)$/;
const IN_SOURCE_FOLDER = /(^|\/)src\//;

/** Caches and logs: neither shared nor missed. */
export function isCacheOrLog(name: string): boolean {
  return CACHES_AND_LOGS.test(name);
}

export function isBuildFolder(name: string): boolean {
  return BUILD_FOLDERS.test(name);
}

/** Ignored JavaScript is compiled, unless its name says that it holds settings. */
export function isBuiltFile(name: string): boolean {
  return BUILT_FILES.test(name) || (SCRIPTS.test(name) && !SETTINGS_IN_A_SCRIPT.test(name));
}

/**
 * A runner loads these unasked. An ignored one is in no snapshot, so in every copy it could hide a
 * broken test unseen.
 */
export function isTestHook(name: string): boolean {
  return TEST_HOOKS.test(name);
}

/** By a word in its path. That of a folder ends in a slash. */
export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Bundlers do not write to `src`, but generators do. */
export function isScriptAmongSource(path: string): boolean {
  return IN_SOURCE_FOLDER.test(path) && (SCRIPTS.test(path) || path.endsWith('.d.ts'));
}

/** Yarn's Plug'n'Play has these in place of `node_modules`. */
export function isInstallRecord(path: string): boolean {
  return INSTALL_RECORDS.test(path);
}

/** Third-party code. `names` are the folder's entries, which show a virtual environment. */
export function isInstalledFolder(folder: string, names: string[]): boolean {
  const name = basename(folder);
  return (
    INSTALLED.test(name) ||
    name === '.venv' ||
    basename(dirname(folder)) === '.yarn' ||
    names.includes('pyvenv.cfg') ||
    names.includes('conda-meta')
  );
}
