import { posix } from 'node:path';
import type { FileRole } from '../../domain/tests';

/**
 * What a path says by itself. Libraries also give the `maybe` names to what they ship. For
 * `maybe-test` and `maybe-support` (src/test-utils.js, a module called test.rs) the text decides,
 * and for `maybe-harness` (run-tests.ts) whether the test command reaches the file.
 */
export type NameRole =
  Exclude<FileRole, 'mixed'> | 'configuration' | 'maybe-test' | 'maybe-support' | 'maybe-harness';

const SCRIPT = String.raw`\.(?:[cm]?[jt]sx?|coffee)$`;
const SCRIPT_FILE = new RegExp(SCRIPT);

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const SNAPSHOT = anyOf(
  String.raw`(^|/)(__(\w+_)?snapshots__|tap-snapshots)/`,
  String.raw`\.(snap|snap\.new|pending-snap|ambr|golden)$`,
  String.raw`\.[cm]?[jt]sx?\.snapshot$`,
  String.raw`\.approved\.\w+$`,
);

/** Files that decide which tests run and how, or that a test process loads without being asked. */
const CONFIGURATION = anyOf(
  String.raw`^(jest|vitest|ava|karma|playwright|cypress|jasmine|wdio|web-test-runner)([.-][\w-]+)*[.-](config|conf|workspace|projects|preset)(\.[\w-]+)+$`,
  String.raw`^(\.mocharc|\.taprc|\.nycrc|\.c8rc|\.env\.test)(\.|$)`,
  String.raw`^(mocha\.opts|jasmine\.json|node\.config\.json|\.npmrc|\.yarnrc(\.yml)?|tsconfig\.(test|spec|jest|vitest)\.json)$`,
  String.raw`^(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|(site|user)customize\.py|.+\.pth)$`,
  String.raw`^(requirements[-_.](dev|tests?)|(dev|tests?)[-_]requirements)\.(txt|in)$`,
  String.raw`^(nextest\.toml|junit-platform\.properties|testng\.xml|(maven|jvm)\.config|phpunit\.xml(\.dist)?|\.rspec)$`,
);
/** No tool looks for these names, so something has to name the file for it to run. */
const DRIVER_SCRIPT = /^(run[-_]?tests?(\.\w+)?|tests?\.(sh|bash|bat|cmd|ps1))$/;
const HYPHENATED_CONFIGURATION = /^[a-z-]+-(config|conf|workspace|projects|preset)\.\w+$/;
/** These run only if their program does. */
const TASK_FILES = [
  { name: /^(GNU)?[Mm]akefile$/, program: 'make' },
  { name: /^[Jj]ustfile$/, program: 'just' },
];
/** The last two would be imported in place of the runner itself. */
const CONFIGURATION_PATH =
  /(^|\/)\.cargo\/config(\.toml)?$|^(pytest|unittest)\.py$|^unittest\/__(init|main)__\.py$/;

const SUPPORT_FILE = anyOf(
  String.raw`^(conftest|test_settings|settings_tests?)\.py$`,
  String.raw`^((jest|vitest|mocha|tests?)[.-]?(global[.-]?)?([Ss]etup|[Tt]eardown)|setup[.-]?([Tt]ests?|[Jj]est|[Vv]itest))(\.\w+)*${SCRIPT}`,
  String.raw`\.(mocks?|fixtures?|expected|cases)\.\w+$`,
  String.raw`^mock_\w+(?<!_test)\.go$|_mocks?\.go$`,
);

const TEST_FILE = anyOf(
  String.raw`\.(test|spec|cy|test-d|e2e-spec)${SCRIPT}`,
  String.raw`_test\.(go|exs|dart)$`,
  String.raw`^tests\.(py|rs)$`,
  String.raw`_(spec|test)\.rb$`,
);
const LIKELY_TEST_FILE = anyOf(
  String.raw`^tests?([-_.][\w.-]+)?\.\w+$`,
  String.raw`[-_](tests?|spec)\.\w+$`,
  String.raw`(Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|php|swift)$`,
);

const TEST_FOLDER =
  /^(tests?|__tests?__|(unit|integration|functional|acceptance|e2e|regression)[-_]?tests?|test-d|testFixtures|.+\.tests?)$/i;
const DATA_FOLDER =
  /^(__mocks__|__fixtures__|test[-_]?data|test[-_]?fixtures|fixtures|mocks|goldens?|golden[-_]files|proptest-regressions)$/;
/** Tests at the top of a project. Deeper down they are as often shipped (numpy/testing). */
const OUTER_TEST_FOLDER = /^(specs?|testing|e2e|cypress)$/;
const PACKAGES_FOLDER = /^(packages|apps|libs|crates|services|modules)$/;
const SOURCE_FOLDER = /^(src|lib|source)$/;
const TOOLKIT = /^_?tests?[-_.]?(utils?|utilities|helpers?|support|kit|lib|common|tools)(\.\w+)?$/i;
const HELPER = /^_|^(helpers?|support|utils?|common|setup|teardown|shared)(\.\w+)?$/;

const JVM_ROOT = /^(java|kotlin|scala|groovy|resources)$/;
const DJANGO_TEST_SETTINGS = /(^|\/)settings\/test(s|ing)?\.py$/;
const PYTEST_FILE = /^(test_.*|.*_test)\.py$/;
const LONE_TEST_FILE = /^tests?\.([cm]?[jt]s|py)$/;
const UNITTEST_FILE = /^test.*\.py$/;
/** In these languages, a runner picks the tests of a test folder by their names. */
const PICKED_BY_NAME = /\.(py|java|kt|scala|groovy|cs|php|swift|rb)$/;

/** By name alone: a test, or its snapshot, fixture, mock or helper. Configuration is not. */
export function isTestPath(path: string): boolean {
  return ['test', 'snapshot', 'support'].includes(roleByName(path));
}

/** For a `maybe-harness` file, the word with which a command would start it. */
export function harnessWordOf(path: string): string | undefined {
  if (roleByName(path) !== 'maybe-harness') return undefined;
  const { base, name } = posix.parse(path);
  const taskFile = TASK_FILES.find((file) => file.name.test(base));
  if (taskFile) return taskFile.program;
  return /^tests?$/.test(name) ? base : name;
}

export function roleByName(path: string): NameRole {
  const allFolders = path.split('/');
  const name = allFolders.pop() ?? '';
  const folders = withoutJavaPackages(allFolders);
  const inData = folders.some((folder) => DATA_FOLDER.test(folder));
  const inTests = inTestFolder(folders, name);
  const inLibrary = folders.some((folder) => SOURCE_FOLDER.test(folder));

  if (SNAPSHOT.test(path)) return 'snapshot';
  if (mayBeHarness(name, inLibrary)) return inData || inTests ? 'configuration' : 'maybe-harness';
  if (CONFIGURATION.test(name) || CONFIGURATION_PATH.test(path)) return 'configuration';
  if (SUPPORT_FILE.test(name) || DJANGO_TEST_SETTINGS.test(path)) return 'support';
  if (TEST_FILE.test(name)) return folders.includes('__mocks__') ? 'support' : 'test';
  if (inData) return 'support';
  if (inTests) return roleInTestFolder(allFolders, name);
  if (folders.length < allFolders.length) return 'source';
  return roleAmongSource(folders, name, inLibrary);
}

function mayBeHarness(name: string, inLibrary: boolean): boolean {
  if (TASK_FILES.some((file) => file.name.test(name))) return true;
  // Go and pytest collect `run_test` as a test.
  if (DRIVER_SCRIPT.test(name)) return !TEST_FILE.test(name) && !PYTEST_FILE.test(name);
  return inLibrary && HYPHENATED_CONFIGURATION.test(name) && CONFIGURATION.test(name);
}

function roleAmongSource(folders: string[], name: string, inLibrary: boolean): NameRole {
  const parts = [...folders, name];
  if (parts.some((part) => TOOLKIT.test(part))) return inLibrary ? 'maybe-support' : 'support';
  const isTestingToolkit = parts.some((part) => TOOLKIT.test(part.replace(/^testing/, 'test')));
  if (isTestingToolkit && !inLibrary) return 'maybe-support';
  if (folders.length === 0 && LONE_TEST_FILE.test(name)) return 'test';
  if (PYTEST_FILE.test(name)) return inLibrary ? 'maybe-test' : 'test';
  return LIKELY_TEST_FILE.test(name) ? 'maybe-test' : 'source';
}

/** Below src/main, folders are package names, and one called `test` means nothing. */
function withoutJavaPackages(folders: string[]): string[] {
  const main = folders.findIndex(
    (folder, index) =>
      folder === 'main' && folders[index - 1] === 'src' && JVM_ROOT.test(folders[index + 1] ?? ''),
  );
  return main === -1 ? folders : folders.slice(0, main);
}

function inTestFolder(folders: string[], name: string): boolean {
  if (folders.some((folder) => TEST_FOLDER.test(folder))) return true;
  // In Go these are ordinary package names, and a test always says so in its file's name.
  if (name.endsWith('.go')) return false;
  const outermost = PACKAGES_FOLDER.test(folders[0] ?? '') ? folders[2] : folders[0];
  return OUTER_TEST_FOLDER.test(outermost ?? '');
}

function roleInTestFolder(folders: string[], name: string): NameRole {
  if (folders.includes('snapshots')) return 'snapshot';
  return isTestInTestFolder(folders.at(-1) ?? '', name) ? 'test' : 'support';
}

function isTestInTestFolder(parent: string, name: string): boolean {
  if (SCRIPT_FILE.test(name)) {
    const inHelperFolder = parent !== '__tests__' && HELPER.test(parent);
    return !HELPER.test(name) && !inHelperFolder;
  }
  if (name.endsWith('.rs')) return parent === 'tests';
  return UNITTEST_FILE.test(name) || (LIKELY_TEST_FILE.test(name) && PICKED_BY_NAME.test(name));
}
