import { endingInNewline, type MixedFormat } from './format';
import { iniStatements, type Statement, tomlStatements } from './statements';

interface TableFile {
  name: string;
  parse: (text: string) => Statement[];
  /** Matches the dotted path of a table or an entry on the test side. */
  testSide: RegExp;
  standsAlone: boolean;
}

function tableFormat({ name, parse, testSide, standsAlone }: TableFile): MixedFormat {
  const isTests = ({ path }: Statement): boolean => testSide.test(path);
  const isSource = (statement: Statement): boolean => !isTests(statement);
  return {
    matches: (path) => path === name || path.endsWith(`/${name}`),
    standsAlone,
    sides(text) {
      const statements = parse(text);
      const tests = statements.filter(isTests);
      // An empty [tool.pytest.ini_options] still makes the file pytest's configuration.
      const headers = tests.filter(({ kind }) => kind === 'header').map(({ table }) => table);
      return {
        source: meaningOf(statements.filter(isSource)),
        tests: headers.join('\n') + meaningOf(tests),
      };
    },
    join(sourceFrom, testsFrom) {
      const result = parse(sourceFrom).filter(isSource);
      const tests = parse(testsFrom).filter(isTests);
      const inTestTables = tests.filter(({ table }) => testSide.test(table));
      // An entry such as `doctest = false` lives in a table of the source side.
      const inSourceTables = tests.filter(({ table }) => !testSide.test(table));
      for (const entry of inSourceTables.toReversed()) insertEntry(result, entry);
      return [...result, ...inTestTables].map(({ text }) => endingInNewline(text)).join('');
    },
  };
}

function meaningOf(statements: Statement[]): string {
  const entries = statements.filter(({ kind }) => kind === 'entry');
  return entries.map(({ table, meaning }) => `${table} ${meaning}`).join('\n');
}

/** Puts it first in its table, which is added if need be. */
function insertEntry(statements: Statement[], entry: Statement): void {
  const header = statements.findIndex(
    ({ kind, table }) => kind === 'header' && table === entry.table,
  );
  if (header !== -1 || entry.table === '') statements.splice(header + 1, 0, entry);
  else statements.push({ ...entry, kind: 'header', text: `[${entry.table}]` }, entry);
}

const PYTHON_TEST_TOOLS =
  'pytest[\\w-]*|coverage|tox|nox|poe|taskipy|hatch\\.envs|pdm\\.scripts|poetry\\.group|\\w+\\.dev-dependencies';

export const pyproject = tableFormat({
  name: 'pyproject.toml',
  parse: tomlStatements,
  testSide: new RegExp(
    `^(dependency-groups|tool\\.(${PYTHON_TEST_TOOLS})|project\\.optional-dependencies\\.(tests?|testing|dev))(\\.|$)`,
  ),
  standsAlone: true,
});

export const setupCfg = tableFormat({
  name: 'setup.cfg',
  parse: iniStatements,
  testSide: /^(tool:pytest|pytest|coverage|tox|testenv|nosetests|aliases)([.:]|$)/,
  standsAlone: true,
});

export const cargoToml = tableFormat({
  name: 'Cargo.toml',
  parse: tomlStatements,
  testSide:
    /^((target\..+\.)?dev[-_]dependencies|test|bench|profile\.test|lib\.(test|doctest|harness)|package\.auto(tests|benches))(\.|$)/,
  standsAlone: false,
});
