import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { changeArguments, type TestProcess, takeBail } from './host';
import { NAME_SEPARATOR } from './protocol';
import { describeThrown, type Report } from './report';

const RUNNER = 'vitest';
const VITEST_COMMAND = /\/node_modules\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/;
const REPORTER = 'proofloop.vitestReporter';

interface Task {
  type: string;
  name: string;
  mode: string;
  filepath?: string;
  fails?: boolean;
  location?: { line: number };
  tasks?: Task[];
  result?: { state: string; errors?: unknown[]; hooks?: { beforeAll?: string } };
}
type Specification = { moduleId?: string; 1?: string } | string;
interface Sequencer {
  sort(files: Specification[]): Promise<Specification[]>;
}
interface Config {
  bail?: number;
  isolate?: boolean;
  poolOptions?: Record<
    string,
    { isolate?: boolean; singleThread?: boolean; singleFork?: boolean } | undefined
  >;
  snapshotOptions: { updateSnapshot: string };
  sequence: { sequencer: new (...args: unknown[]) => Sequencer };
}
interface Vitest {
  config: Config;
  projects?: { config: Config }[];
}

/** Adds a reporter, which unlike the JSON one also sees unhandled errors and the configuration. */
export function watchVitest(host: TestProcess): void {
  if (
    !VITEST_COMMAND.test(host.entry) ||
    /^(list|bench|init|-v|--version)$/.test(process.argv[2] ?? '')
  )
    return;
  host.claim(RUNNER);
  const report = host.begin(RUNNER, { isolated: true });
  // vitest loads a reporter from a file, in this same process.
  Object.defineProperty(process, Symbol.for(REPORTER), { value: reporterFor(host, report) });
  // vite refuses to load a file from outside the project, but leaves one under node_modules to Node.
  const reporterFile = join(dirname(report.path), 'node_modules', `${process.pid}.mjs`);
  mkdirSync(dirname(reporterFile), { recursive: true });
  writeFileSync(
    reporterFile,
    `export default function Reporter() { return process[Symbol.for('${REPORTER}')]; }\n`,
  );
  const has = (option: RegExp): boolean => process.argv.some((argument) => option.test(argument));
  const pattern = has(/^(-t|--testNamePattern)(=|$)/) ? undefined : host.selection.namePattern();
  takeBail();
  changeArguments({
    remove: host.selection.isNarrowed
      ? /^(-u|--update|--coverage(\..*)?|--passWithNoTests)(=.*)?$/
      : /^(-u|--update)(=.*)?$/,
    add: [
      ...(has(/^--reporter(=|$)/) ? [] : ['--reporter=default']),
      `--reporter=${reporterFile}`,
      ...(host.selection.isNarrowed ? ['--passWithNoTests'] : []),
      ...(pattern ? [`--testNamePattern=${pattern}`] : []),
    ],
  });
}

function reporterFor(host: TestProcess, report: Report): object {
  let hasEnded = false;
  const end = (files: Task[] = [], errors: unknown[] = []): void => {
    if (hasEnded) return;
    hasEnded = true;
    const unfinished = files.flatMap((file) =>
      addTask(host, report, host.selection.nameOf(file.filepath ?? file.name), file, []),
    );
    for (const error of errors)
      report.add({ type: 'error', file: '', thrown: describeError(error), loading: false });
    report.add({
      type: 'end',
      gap: unfinished.length > 0 ? `vitest did not finish "${unfinished[0]}".` : undefined,
    });
  };
  return {
    onInit: (vitest: Vitest) => configure(vitest, host, report),
    // The first is for vitest 3 and later, the second for 3 and earlier.
    onTestRunEnd: (modules: { task: Task }[], errors: unknown[]) =>
      end(
        modules.map((module) => module.task),
        errors,
      ),
    onFinished: end,
  };
}

function configure(
  { config, projects = [] }: Vitest,
  { selection }: TestProcess,
  report: Report,
): void {
  for (const each of [config, ...projects.map((project) => project.config)]) {
    each.bail = 0;
    each.snapshotOptions.updateSnapshot = 'none';
    const pools = Object.values(each.poolOptions ?? {});
    if (
      each.isolate === false ||
      pools.some((pool) => pool?.isolate === false || pool?.singleThread || pool?.singleFork)
    )
      report.add({ type: 'shared' });
  }
  // A path argument would add to the script's own. The sequencer picks among the files that vitest would run anyway.
  config.sequence.sequencer = class extends config.sequence.sequencer {
    override sort(files: Specification[]): Promise<Specification[]> {
      return super.sort(
        files.filter((file) =>
          selection.hasFile(typeof file === 'string' ? file : (file.moduleId ?? file[1] ?? '')),
        ),
      );
    }
  };
}

/** Returns the names of the tests that have no result. */
function addTask(
  host: TestProcess,
  report: Report,
  file: string,
  task: Task,
  names: string[],
  inherited?: Thrown[],
): string[] {
  const thrown = task.result?.state === 'fail' ? task.result.errors?.map(describeError) : undefined;
  if (task.tasks) {
    const stopsTests =
      thrown &&
      task.tasks.length > 0 &&
      task.result?.hooks?.beforeAll !== undefined &&
      task.result.hooks.beforeAll !== 'pass';
    if (thrown?.[0] && !stopsTests)
      report.add({ type: 'error', file, thrown: thrown[0], loading: task.tasks.length === 0 });
    return task.tasks.flatMap((child) =>
      addTask(host, report, file, child, [...names, child.name], stopsTests ? thrown : inherited),
    );
  }
  const name = names.join(NAME_SEPARATOR);
  const status = statusOf(task, inherited);
  if (!status) return [name];
  if (status !== 'skipped' || host.selection.hasName(name))
    report.add({
      type: 'test',
      file,
      name,
      line: task.location?.line,
      status,
      thrown: thrown ?? inherited,
    });
  return [];
}

function statusOf(
  { mode, fails, result }: Task,
  inherited: Thrown[] | undefined,
): TestRecord['status'] | undefined {
  if (result?.state === 'fail') return 'failed';
  if (result?.state === 'pass') return fails ? 'todo' : 'passed';
  if (mode === 'todo') return 'todo';
  if (inherited) return 'failed';
  return mode === 'skip' || result?.state === 'skip' ? 'skipped' : undefined;
}

/** vitest has already turned `actual` and `expected` into text, and keeps source-mapped frames apart from the stack. */
function describeError(error: unknown): Thrown {
  const { actual, expected, stacks } = (error ?? {}) as {
    actual?: unknown;
    expected?: unknown;
    stacks?: { file: string; line: number; column: number }[];
  };
  const { message, stack } = describeThrown(error);
  const mapped = stacks
    ?.map(({ file, line, column }) => `    at ${file}:${line}:${column}`)
    .join('\n');
  const hasValues =
    typeof actual === 'string' && typeof expected === 'string' && actual !== expected;
  return {
    message,
    stack: mapped || stack,
    ...(hasValues && { actual: actual.slice(0, 2000), expected: expected.slice(0, 2000) }),
  };
}
