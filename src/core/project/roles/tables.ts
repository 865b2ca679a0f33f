import { iniStatements, tomlStatements, type Statement } from './toml';
import { endingInNewline, type MixedFormat } from './format';

interface TableFile {
  name: string;
  parse: (text: string) => Statement[];
  /** Matches the dotted path of a table or an entry on the test side. */
  testSide: RegExp;
  standsAlone: boolean;
}

function tableFormat({ name, parse, testSide, standsAlone }: TableFile): MixedFormat {
  const isTests = ({ path }: Statement): boolean => testSide.test(path);
  const textOf = (statements: Statement[]): string =>
    statements.map(({ text }) => endingInNewline(text)).join('');
  const essence = (statements: Statement[]): string =>
    statements
      .filter(({ kind }) => kind === 'entry')
      .map(({ table, text }) => `${table} ${text.trim().replaceAll('\r', '')}`)
      .join('\n');
  return {
    matches: (path) => path === name || path.endsWith(`/${name}`),
    standsAlone,
    sides(text) {
      const statements = parse(text);
      const tests = statements.filter(isTests);
      // An empty [tool.pytest.ini_options] still makes the file pytest's configuration.
      const headers = tests.filter(({ kind }) => kind === 'header').map(({ table }) => table);
      return {
        source: essence(statements.filter((statement) => !isTests(statement))),
        tests: headers.join('\n') + essence(tests),
      };
    },
    join(sourceFrom, testsFrom) {
      const result = parse(sourceFrom).filter((statement) => !isTests(statement));
      const tests = parse(testsFrom).filter(isTests);
      // An entry such as `doctest = false` lives in a table of the source side.
      for (const entry of tests.filter(({ table }) => !testSide.test(table)).reverse()) {
        const header = result.findIndex(
          ({ kind, table }) => kind === 'header' && table === entry.table,
        );
        if (header !== -1 || entry.table === '') result.splice(header + 1, 0, entry);
        else result.push({ ...entry, kind: 'header', text: `[${entry.table}]` }, entry);
      }
      return textOf([...result, ...tests.filter(({ table }) => testSide.test(table))]);
    },
  };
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
