import type { FileRole } from '../../domain/tests';

/**
 * What a path says by itself. `maybe-test` and `maybe-support` are names that libraries also give to what they ship
 * (src/test-utils.js, a module called test.rs), so the text decides.
 */
export type NameRole =
  Exclude<FileRole, 'mixed'> | 'configuration' | 'maybe-test' | 'maybe-support';

const SCRIPT = String.raw`\.(?:[cm]?[jt]sx?|coffee)$`;
export const SCRIPT_FILE = new RegExp(SCRIPT);

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const SNAPSHOT = anyOf(
  String.raw`(^|/)(__(\w+_)?snapshots__|tap-snapshots)/`,
  String.raw`\.(snap|snap\.new|pending-snap|ambr|golden)$`,
  String.raw`\.[cm]?[jt]sx?\.snapshot$`,
  String.raw`\.approved\.\w+$`,
);

/** Files that decide which tests run and how, or that are loaded into the test process without being asked for. */
const CONFIGURATION = anyOf(
  String.raw`^(jest|vitest|ava|karma|playwright|cypress|jasmine|wdio|web-test-runner)([.-][\w-]+)*[.-](config|conf|workspace|projects|preset)(\.[\w-]+)+$`,
  String.raw`^(\.mocharc|\.taprc|\.nycrc|\.c8rc|\.env\.test)(\.|$)`,
  String.raw`^(mocha\.opts|jasmine\.json|node\.config\.json|\.npmrc|\.yarnrc(\.yml)?|tsconfig\.(test|spec|jest|vitest)\.json)$`,
  String.raw`^(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|(site|user)customize\.py|.+\.pth)$`,
  String.raw`^(requirements[-_.](dev|tests?)|(dev|tests?)[-_]requirements)\.(txt|in)$`,
  String.raw`^(nextest\.toml|junit-platform\.properties|testng\.xml|(maven|jvm)\.config|phpunit\.xml(\.dist)?|\.rspec)$`,
  String.raw`^((GNU)?[Mm]akefile|[Jj]ustfile|run[-_]?tests?(\.\w+)?|tests?\.(sh|bash|bat|cmd|ps1))$`,
);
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
/** Test-side at the top of a project; deeper down they are as often a part of what it ships (numpy/testing). */
const OUTER_TEST_FOLDER = /^(specs?|testing|e2e|cypress)$/;
const PACKAGES_FOLDER = /^(packages|apps|libs|crates|services|modules)$/;
const SOURCE_FOLDER = /^(src|lib|source)$/;
const TOOLKIT = /^_?tests?[-_.]?(utils?|utilities|helpers?|support|kit|lib|common|tools)(\.\w+)?$/i;
const HELPER = /^_|^(helpers?|support|utils?|common|setup|teardown|shared)(\.\w+)?$/;

export function roleByName(path: string): NameRole {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  if (SNAPSHOT.test(path)) return 'snapshot';
  if (CONFIGURATION.test(name) || CONFIGURATION_PATH.test(path)) return 'configuration';

  const own = withoutJavaPackages(folders);
  if (SUPPORT_FILE.test(name) || /(^|\/)settings\/test(s|ing)?\.py$/.test(path)) return 'support';
  if (own.some((folder) => DATA_FOLDER.test(folder)))
    return TEST_FILE.test(name) && !own.includes('__mocks__') ? 'test' : 'support';
  if (TEST_FILE.test(name)) return 'test';
  if (inTestFolder(own, name)) return roleInTestFolder(folders, name);
  if (own.length < folders.length) return 'source';

  const inLibrary = own.some((folder) => SOURCE_FOLDER.test(folder));
  if ([...own, name].some((part) => TOOLKIT.test(part)))
    return inLibrary ? 'maybe-support' : 'support';
  if (!inLibrary && [...own, name].some((part) => TOOLKIT.test(part.replace(/^testing/, 'test'))))
    return 'maybe-support';
  if (
    /^(test_.*|.*_test)\.py$/.test(name) ||
    (own.length === 0 && /^tests?\.([cm]?[jt]s|py)$/.test(name))
  )
    return inLibrary ? 'maybe-test' : 'test';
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
const JVM_ROOT = /^(java|kotlin|scala|groovy|resources)$/;

function inTestFolder(folders: string[], name: string): boolean {
  if (folders.some((folder) => TEST_FOLDER.test(folder))) return true;
  // In Go these are ordinary package names, and a test always says so in its file's name.
  if (name.endsWith('.go')) return false;
  const outermost = PACKAGES_FOLDER.test(folders[0] ?? '') ? folders[2] : folders[0];
  return OUTER_TEST_FOLDER.test(outermost ?? '');
}

function roleInTestFolder(folders: string[], name: string): NameRole {
  if (folders.includes('snapshots')) return 'snapshot';
  if (name.endsWith('.go')) return 'support';
  if (SCRIPT_FILE.test(name))
    return HELPER.test(name) || HELPER.test(folders.at(-1)?.replace('__tests__', '') ?? '')
      ? 'support'
      : 'test';
  if (name.endsWith('.rs')) return folders.at(-1) === 'tests' ? 'test' : 'support';
  return /^test.*\.py$/.test(name) ||
    (LIKELY_TEST_FILE.test(name) && /\.(py|java|kt|scala|groovy|cs|php|swift|rb)$/.test(name))
    ? 'test'
    : 'support';
}
