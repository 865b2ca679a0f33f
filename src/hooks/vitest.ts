import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import {
  addOptions,
  beforeArgumentsAreRead,
  hasArgument,
  rememberArguments,
  removeArguments,
  removeBail,
} from './arguments';
import { NAME_SEPARATOR } from './protocol';
import { describeThrown, type Report } from './report';
import type { Selection } from './selection';
import type { TestProcess } from './test-process';

const RUNNER = 'vitest';
const VITEST_COMMAND = /\/node_modules\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/;
const REPORTER = 'proofloop.vitestReporter';
const OTHER_COMMANDS = ['list', 'bench', 'init', '-v', '--version'];
const UPDATE_OPTION = /^(-u|--update)(=.*)?$/;
const OVERRULED_IF_NARROWED = /^(--coverage(\..*)?|--passWithNoTests)(=.*)?$/;
const NAME_OPTION = /^(-t|--testNamePattern)(=|$)/;
const REPORTER_OPTION = /^--reporter(=|$)/;
const LONGEST_VALUE = 2000;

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
interface PoolOptions {
  isolate?: boolean;
  singleThread?: boolean;
  singleFork?: boolean;
}
interface Config {
  bail?: number;
  isolate?: boolean;
  poolOptions?: Record<string, PoolOptions | undefined>;
  snapshotOptions: { updateSnapshot: string };
  sequence: { sequencer: new (...args: unknown[]) => Sequencer };
}
interface Vitest {
  config: Config;
  projects?: { config: Config }[];
}

interface VitestError {
  actual?: unknown;
  expected?: unknown;
  stacks?: { file: string; line: number; column: number }[];
}
/** Where a task stands. */
interface Scope {
  file: string;
  names: string[];
  /** The errors of a `beforeAll` that kept it from running. */
  setupErrors?: Thrown[];
}

/** Adds a reporter, which unlike the JSON one also sees unhandled errors and the configuration. */
export function watchVitest(testProcess: TestProcess): void {
  const { entry, selection } = testProcess;
  if (!VITEST_COMMAND.test(entry) || OTHER_COMMANDS.includes(process.argv[2] ?? '')) return;
  testProcess.claim(RUNNER);
  const report = testProcess.begin(RUNNER, { isolated: true });
  const reporterFile = installReporter(new Reporter(selection, report), dirname(report.path));

  removeArguments(UPDATE_OPTION);
  restoreArgumentsOnceParsed();
  removeBail();
  if (!hasArgument(REPORTER_OPTION)) addOptions('--reporter=default');
  addOptions(`--reporter=${reporterFile}`);
  if (selection.isNarrowed) {
    removeArguments(OVERRULED_IF_NARROWED);
    addOptions('--passWithNoTests', '--coverage.enabled=false');
  }
  const pattern = selection.namePattern();
  if (pattern && !hasArgument(NAME_OPTION)) addOptions(`--testNamePattern=${pattern}`);
}

/**
 * The configuration and a global set-up run in this process. vitest sets its variable after it has
 * parsed its arguments, and before it loads those.
 */
function restoreArgumentsOnceParsed(): void {
  const restore = rememberArguments();
  delete process.env.VITEST;
  beforeArgumentsAreRead(() => {
    if (process.env.VITEST) restore();
  });
}

/** vitest loads a reporter from a file, in this same process. Returns that file. */
function installReporter(reporter: Reporter, folder: string): string {
  Object.defineProperty(process, Symbol.for(REPORTER), { value: reporter });
  // vite refuses a file from outside the project, but leaves one under node_modules to Node.
  const file = join(folder, 'node_modules', `${process.pid}.mjs`);
  const code = `export default function Reporter() { return process[Symbol.for('${REPORTER}')]; }`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, code);
  return file;
}

class Reporter {
  private hasEnded = false;
  private firstUnfinished: string | undefined;

  constructor(
    private readonly selection: Selection,
    private readonly report: Report,
  ) {}

  onInit({ config, projects = [] }: Vitest): void {
    for (const each of [config, ...projects.map((project) => project.config)]) {
      each.bail = 0;
      each.snapshotOptions.updateSnapshot = 'none';
      if (sharesProcess(each)) this.report.add({ type: 'shared' });
    }
    // A sequencer picks among the files that vitest would run, where a path would add to them.
    const { selection } = this;
    config.sequence.sequencer = class extends config.sequence.sequencer {
      override sort(files: Specification[]): Promise<Specification[]> {
        return super.sort(files.filter((file) => selection.hasFile(pathOf(file))));
      }
    };
  }

  /** Called by vitest 3 and later. */
  onTestRunEnd(modules: { task: Task }[], errors: unknown[]): void {
    const files = modules.map(({ task }) => task);
    this.onFinished(files, errors);
  }

  /** Called by vitest 3 and earlier. */
  onFinished(files: Task[] = [], errors: unknown[] = []): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const task of files) {
      this.addTask(task, { file: this.selection.nameOf(task.filepath ?? task.name), names: [] });
    }
    for (const error of errors) {
      this.report.add({ type: 'error', file: '', thrown: describeError(error), loading: false });
    }
    const unfinished = this.firstUnfinished;
    const gap = unfinished === undefined ? undefined : `vitest did not finish "${unfinished}".`;
    this.report.add({ type: 'end', gap });
  }

  private addTask(task: Task, scope: Scope): void {
    if (task.tasks) this.addSuite(task, task.tasks, scope);
    else this.addTest(task, scope);
  }

  private addSuite(suite: Task, children: Task[], { file, names, setupErrors }: Scope): void {
    const errors = errorsOf(suite);
    const { beforeAll = 'pass' } = suite.result?.hooks ?? {};
    const stopsTests = errors !== undefined && children.length > 0 && beforeAll !== 'pass';
    if (errors?.[0] && !stopsTests) {
      this.report.add({ type: 'error', file, thrown: errors[0], loading: children.length === 0 });
    }
    const inherited = stopsTests ? errors : setupErrors;
    for (const child of children) {
      this.addTask(child, { file, names: [...names, child.name], setupErrors: inherited });
    }
  }

  private addTest(test: Task, { file, names, setupErrors }: Scope): void {
    const name = names.join(NAME_SEPARATOR);
    const status = statusOf(test, setupErrors);
    if (!status) {
      this.firstUnfinished ??= name;
      return;
    }
    if (status === 'skipped' && !this.selection.hasName(name)) return;
    const thrown = errorsOf(test) ?? setupErrors;
    this.report.add({ type: 'test', file, name, line: test.location?.line, status, thrown });
  }
}

function sharesProcess({ isolate, poolOptions }: Config): boolean {
  if (isolate === false) return true;
  const pools = Object.values(poolOptions ?? {});
  return pools.some((pool) => pool?.isolate === false || pool?.singleThread || pool?.singleFork);
}

function pathOf(file: Specification): string {
  if (typeof file === 'string') return file;
  return file.moduleId ?? file[1] ?? '';
}

function statusOf(
  { mode, fails, result }: Task,
  setupErrors: Thrown[] | undefined,
): TestRecord['status'] | undefined {
  if (result?.state === 'fail') return 'failed';
  if (result?.state === 'pass') return fails ? 'todo' : 'passed';
  if (mode === 'todo') return 'todo';
  if (setupErrors) return 'failed';
  return mode === 'skip' || result?.state === 'skip' ? 'skipped' : undefined;
}

function errorsOf({ result }: Task): Thrown[] | undefined {
  return result?.state === 'fail' ? result.errors?.map(describeError) : undefined;
}

/** vitest has turned the values into text, and keeps source-mapped frames apart from the stack. */
function describeError(error: unknown): Thrown {
  const { actual, expected, stacks } = (error ?? {}) as VitestError;
  const { message, stack } = describeThrown(error);
  const frames = stacks?.map(({ file, line, column }) => `    at ${file}:${line}:${column}`);
  const thrown: Thrown = { message, stack: frames?.length ? frames.join('\n') : stack };
  if (typeof actual === 'string' && typeof expected === 'string' && actual !== expected) {
    thrown.actual = actual.slice(0, LONGEST_VALUE);
    thrown.expected = expected.slice(0, LONGEST_VALUE);
  }
  return thrown;
}
