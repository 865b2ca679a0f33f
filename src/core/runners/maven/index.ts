import { filesBelow, holdsOwnFiles } from '../../project/folders';
import { readReports, watchReports } from '../junit/reports';
import { isFile } from '../../project/project-files';
import type { Runner } from '../runner';
import { compileErrors, earlyStop, hasStarted, setupFault } from './output';
import { selectionProperties } from './selection';

const RUNS_TESTS =
  /^(test|package|integration-test|verify|install|deploy|surefire:test|failsafe:integration-test)$/;
const REPORT = /(^|\/)target\/(surefire|failsafe)-reports\/TEST-[^/]*\.xml$/;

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
      ...(await selectionProperties(run)),
    ];
    return {
      // Every version of Maven reads these, behind any script.
      env: { MAVEN_OPTS: [env.MAVEN_OPTS, ...properties].filter(Boolean).join(' ') },
      async read({ output }) {
        const paths = await written();
        const results = await readReports(paths, run);
        const started = paths.length > 0 || (invocations.length > 0 && hasStarted(output));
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
