import { posix } from 'node:path';
import { makeFailure, relativePath, type Roots } from '../failures';
import { filesBelow, holdsOwnFiles } from '../../project/folders';
import { readReports, watchReports } from '../junit/reports';
import { classesIn } from '../junit/test-files';
import { isFile, readText } from '../../project/project-files';
import type { RunnerRequest, Runner, RunnerResult } from '../runner';

const RUNS_TESTS =
  /^(test|package|integration-test|verify|install|deploy|surefire:test|failsafe:integration-test)$/;
const REPORT = /(^|\/)target\/(surefire|failsafe)-reports\/TEST-[^/]*\.xml$/;
const NOT_INSTALLED =
  /(Could not resolve dependencies|could not be resolved|Non-resolvable parent POM|JAVA_HOME (environment variable )?is not|No compiler is provided|invalid target release|release version \d+ not supported).*/;
const MAY_FIND_NONE = [
  'failIfNoTests',
  'surefire.failIfNoSpecifiedTests',
  'failsafe.failIfNoSpecifiedTests',
  'it.failIfNoSpecifiedTests',
].map((name) => `-D${name}=false`);

export const maven: Runner = {
  name: 'Maven',

  async findCommand(root) {
    if (!(await isFile(root, 'pom.xml'))) return undefined;
    const wrapper = process.platform === 'win32' ? '.\\mvnw.cmd' : './mvnw';
    return {
      command: `${(await isFile(root, wrapper)) ? wrapper : 'mvn'} -B test`,
      foundIn: 'pom.xml',
    };
  },

  recognises: ({ program, args }) =>
    /^mvnw?$/.test(program) &&
    args.some((arg) => RUNS_TESTS.test(arg)) &&
    !args.some((arg) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(arg)),

  async launch(run) {
    const { root, invocations, env } = run;
    if (invocations.length === 0 && !(await isFile(root, 'pom.xml'))) return undefined;
    const written = await watchReports(root, async () =>
      (await filesBelow(root, leadsToReports)).filter((path) => REPORT.test(path)),
    );
    // A failure would keep later modules from being tested. It must still stop a build that goes on to publish.
    const onlyTests =
      invocations.length > 0 &&
      !invocations.some(({ args }) => args.some((arg) => /^(install|deploy)$/.test(arg)));
    const properties = [
      ...(onlyTests ? ['-Dmaven.test.failure.ignore=true'] : []),
      ...(await narrowing(run)),
    ];
    return {
      // Every version of Maven reads these, behind any script.
      env: { MAVEN_OPTS: [env.MAVEN_OPTS, ...properties].filter(Boolean).join(' ') },
      async read({ output }) {
        const paths = await written();
        const results = await readReports(paths, run);
        const started =
          paths.length > 0 || (invocations.length > 0 && /^\[(ERROR|INFO)\] /m.test(output));
        if (!started)
          return {
            ...results,
            starts: 0,
            isolatesFiles: false,
            setupFault: invocations.length > 0 ? setupFault(output) : undefined,
          };
        return {
          tests: results.tests,
          errors: [...compileErrors(output, run), ...results.errors],
          starts: Math.max(invocations.length, 1),
          gap: results.gap ?? earlyStop(output),
          setupFault: setupFault(output),
          isolatesFiles: false,
        };
      },
    };
  },
};

function leadsToReports(folder: string): boolean {
  return (
    /(^|\/)target(\/\w+-reports)?$/.test(folder) ||
    (holdsOwnFiles(folder) && !/(^|\/)(target\/|src\/(main|test)$)/.test(folder))
  );
}

/** Only word characters and Surefire's own marks get in, because Maven's launcher splits MAVEN_OPTS as a shell would. */
async function narrowing({ root, only, filter, invocations }: RunnerRequest): Promise<string[]> {
  let patterns: string[] | undefined;
  if (only) patterns = await selectedTests(root, only.files, only.names);
  else if (filter) {
    const [owner = '', method] = filter
      .replace(/\.(java|kt)$/, '')
      .split(/ > |#/)
      .map((part) => part.replace(/^.*[./]|[([].*/g, '').replace(/\W+/g, '*'));
    patterns =
      method === undefined
        ? [/^[a-z]/.test(owner) ? `*Test*#*${owner}*` : `*${owner}*`]
        : [`${owner}#${method}*`];
  }
  if (!patterns) return [];
  const list = (wanted: string[]): string => wanted.join(',') || 'NoTestIsWanted';
  const runsFailsafe = invocations.some(({ args }) =>
    args.some((arg) => /integration-test$|^(verify|install|deploy)$/.test(arg)),
  );
  const integration = patterns.filter(
    (pattern) => runsFailsafe && /^IT[A-Z]|IT(Case)?\b/.test(pattern),
  );
  return [
    `-Dtest=${list(patterns.filter((pattern) => !integration.includes(pattern)))}`,
    `-Dit.test=${list(integration)}`,
    ...MAY_FIND_NONE,
  ];
}

async function selectedTests(
  root: string,
  files: string[],
  names: string[] | undefined,
): Promise<string[] | undefined> {
  const classes = new Set<string>();
  for (const file of files.filter((name) => /\.(java|kt|scala|groovy)$/.test(name))) {
    const text = await readText(root, file);
    // Its tests run under the names of classes that we do not know.
    if (text !== undefined && /^(public\s+)?(abstract\s+class|interface)\b/m.test(text))
      return undefined;
    if (text !== undefined)
      for (const name of [posix.parse(file).name, ...classesIn(text)]) classes.add(name);
  }
  if ([...classes].some((name) => !/^\w+$/.test(name))) return undefined;
  const methods = names?.map((name) => /^(?:\w+\.)*(\w+) > (\w+)$/.exec(name)) ?? [];
  const owner = methods[0]?.[1];
  // Old versions of Surefire take methods of one class only.
  return owner && methods.every((method) => method?.[1] === owner)
    ? [`${owner}#${methods.map((method) => method?.[2]).join('+')}`]
    : [...classes];
}

function compileErrors(output: string, roots: Roots): RunnerResult['errors'] {
  const lines = new Map(
    [
      ...output.matchAll(
        /^\[ERROR\] (\S.{0,500}?\.(?:java|kt)):\s?[[(](\d+),\s?\d+[\])] (.*)(\n {2}symbol:.*)?/gm,
      ),
    ]
      .reverse()
      .map((match) => [`${match[1]}:${match[2]}`, match]),
  );
  return [...lines.values()]
    .reverse()
    .slice(0, 20)
    .map(([, path = '', line, message = '', symbol = '']) => {
      const file = relativePath(roots.root, path);
      const kind =
        file.includes('src/test/') && /cannot find symbol|cannot be applied to/.test(message)
          ? 'missing-symbol'
          : 'load';
      return {
        file,
        failure: makeFailure(
          { kind, message: message + symbol, location: { file, line: Number(line) } },
          roots,
        ),
      };
    });
}

function earlyStop(output: string): string | undefined {
  if (
    /forked VM terminated|timeout (or other error )?in the fork|error in the forked process/i.test(
      output,
    )
  )
    return "Maven's test process ended before it had run all tests.";
  if (/^\[INFO\] .* SKIPPED$/m.test(output)) return 'Maven skipped modules after a failure.';
  const stopped =
    /^\[ERROR\] (Failed to execute goal|The build could not read|Some problems were)(?!.*There are test failures)/m.test(
      output,
    );
  return stopped ? "Maven's build failed before all tests had run." : undefined;
}

function setupFault(output: string): string | undefined {
  const line = output
    .split('\n')
    .find(
      (text) =>
        /^(\[ERROR\] (Failed to execute|Plugin |\s+Non-resolvable)|The JAVA_HOME|Error: JAVA_HOME)/.test(
          text,
        ) && NOT_INSTALLED.test(text),
    );
  return (
    line &&
    `Maven lacks something that the project needs: ${line.replace('[ERROR] ', '').slice(0, 400)}`
  );
}
