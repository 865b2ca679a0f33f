import { filesBelow, holdsOwnFiles, type Invocation, isFile } from '../../project';
import { readReports, watchReports } from '../junit/reports';
import type { Runner, RunnerRequest, RunnerResult } from '../runner';
import { compileErrors, earlyStop, hasStarted, setupFault } from './output';
import { selectionProperties } from './selection';

const PUBLISHING_GOALS = ['install', 'deploy'];
const TESTING_GOALS = [
  'test',
  'package',
  'integration-test',
  'verify',
  'surefire:test',
  'failsafe:integration-test',
  ...PUBLISHING_GOALS,
];
const SKIPS_TESTS = /^-D(skipTests|maven\.test\.skip)(=true)?$/;
const REPORT = /(^|\/)target\/(surefire|failsafe)-reports\/TEST-[^/]*\.xml$/;
const REPORT_FOLDER = /(^|\/)target(\/\w+-reports)?$/;
const HOLDS_NO_MODULE = /(^|\/)(target\/|src\/(main|test)$)/;

export const maven: Runner = {
  name: 'Maven',

  async findCommand(root) {
    if (!(await isFile(root, 'pom.xml'))) return undefined;
    const wrapper = process.platform === 'win32' ? '.\\mvnw.cmd' : './mvnw';
    const program = (await isFile(root, wrapper)) ? wrapper : 'mvn';
    return { command: `${program} -B test`, foundIn: 'pom.xml' };
  },

  recognises({ program, args }) {
    if (program !== 'mvn' && program !== 'mvnw') return false;
    if (args.some((arg) => SKIPS_TESTS.test(arg))) return false;
    return args.some((arg) => TESTING_GOALS.includes(arg));
  },

  async launch(request) {
    const { root, invocations, env } = request;
    if (invocations.length === 0 && !(await isFile(root, 'pom.xml'))) return undefined;
    const newReports = await watchReports(root, () => reportsIn(root));

    // Every version of Maven reads MAVEN_OPTS, behind any script.
    const options = env.MAVEN_OPTS ? [env.MAVEN_OPTS] : [];
    // A failure would keep later modules from being tested, but must stop a build that publishes.
    const onlyTests = invocations.length > 0 && !invocations.some(publishes);
    if (onlyTests) options.push('-Dmaven.test.failure.ignore=true');
    options.push(...(await selectionProperties(request)));
    return {
      env: { MAVEN_OPTS: options.join(' ') },
      read: async ({ output }) => readResults(request, await newReports(), output),
    };
  },
};

function publishes({ args }: Invocation): boolean {
  return args.some((arg) => PUBLISHING_GOALS.includes(arg));
}

async function reportsIn(root: string): Promise<string[]> {
  const files = await filesBelow(root, leadsToReports);
  return files.filter((path) => REPORT.test(path));
}

function leadsToReports(folder: string): boolean {
  if (REPORT_FOLDER.test(folder)) return true;
  return holdsOwnFiles(folder) && !HOLDS_NO_MODULE.test(folder);
}

async function readResults(
  request: RunnerRequest,
  reports: string[],
  output: string,
): Promise<RunnerResult> {
  const { invocations } = request;
  if (reports.length === 0) {
    const notStarted = { tests: [], errors: [], starts: 0, isolatesFiles: false };
    if (invocations.length === 0) return notStarted;
    if (!hasStarted(output)) return { ...notStarted, setupFault: setupFault(output) };
  }
  const { tests, errors, gap } = await readReports(reports, request);
  return {
    tests,
    errors: [...compileErrors(output, request), ...errors],
    starts: Math.max(invocations.length, 1),
    gap: gap ?? earlyStop(output),
    setupFault: setupFault(output),
    isolatesFiles: false,
  };
}
