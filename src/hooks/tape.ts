import type { EventEmitter } from 'node:events';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { onModuleLoaded } from './modules';
import { MOST_THROWN, NAME_SEPARATOR } from './protocol';
import { atExit, comparedValues, describeThrown, type Ending, type Report } from './report';
import type { TestProcess } from './test-process';

const RUNNER = 'tape';
const IMPORTS_TAPE = /(from|require\()\s*['"]tape['"]/;
const TAPE_COMMAND = /\/tape\/bin\/tape$/;
const LOADER_MODULE = /\/node_modules\/tape\/bin\/import-or-require\.js$/;
const RESULTS_MODULE = /\/node_modules\/tape\/lib\/results\.js$/;
const FILE_OF_FRAME = /(?:\(|at (?:async )?)((?:file:|\/|\w:\\).*):\d+:\d+\)?$/;
const FRAMES_SEARCHED = 30;

interface TapeTest extends EventEmitter {
  name: string;
  ended?: boolean;
  _cb?: unknown;
  _skip?: boolean;
  _todo?: boolean;
}
interface Assertion {
  ok: boolean;
  name?: string;
  operator?: string;
  skip?: unknown;
  todo?: unknown;
  actual?: unknown;
  expected?: unknown;
  error?: unknown;
}
interface Results extends EventEmitter {
  _only?: TapeTest | string | null;
  push: (this: Results, test: TapeTest) => void;
}
interface Watched {
  test: TapeTest;
  file: string;
  name: string;
  began: boolean;
  assertions: { held: number; skipped: number; todo: number };
  thrown: Thrown[];
}

/** A test is one `test()` call, since the numbers of assertions shift and their names repeat. */
export function watchTape(testProcess: TestProcess): void {
  const { entry } = testProcess;
  let current: TapeRun | undefined;
  const begin = (): TapeRun | undefined => {
    if (!current && testProcess.claim(RUNNER)) current = new TapeRun(testProcess);
    return current;
  };
  if (TAPE_COMMAND.test(entry)) begin();
  else if (testProcess.runsOwnFileWith(IMPORTS_TAPE)) begin()?.loadEntryOrExit();

  onModuleLoaded(LOADER_MODULE, (module) => {
    const load = module.exports as (file: string) => unknown;
    module.exports = (file: string): unknown => {
      const isLeftOut = current !== undefined && !current.admit(file);
      return isLeftOut ? undefined : load(file);
    };
  });
  onModuleLoaded(RESULTS_MODULE, ({ exports }) => {
    const prototype = (exports as { prototype: Results }).prototype;
    const { push } = prototype;
    prototype.push = function (test) {
      begin()?.declare(this, test);
      push.call(this, test);
    };
  });
}

class TapeRun {
  private readonly report: Report;
  private readonly tests: Watched[] = [];
  private results: Results | undefined;
  private loading = '';
  private isDone = false;

  constructor(private readonly testProcess: TestProcess) {
    const { NODE_TEST_CONTEXT, TAP_CHILD_ID } = process.env;
    const worker = NODE_TEST_CONTEXT !== undefined || TAP_CHILD_ID !== undefined;
    this.report = testProcess.begin(RUNNER, { worker });
    atExit((ending) => this.end(ending));
  }

  /** Whether the file is to be loaded. */
  admit(file: string): boolean {
    const { selection } = this.testProcess;
    if (!selection.needsLoading(file)) return false;
    this.loading = selection.nameOf(file);
    return true;
  }

  loadEntryOrExit(): void {
    if (this.admit(this.testProcess.entry)) return;
    this.isDone = true;
    process.exit(0);
  }

  declare(results: Results, test: TapeTest): void {
    // A second harness is one that a test made.
    if (this.results && this.results !== results) return;
    if (!this.results) {
      this.results = results;
      results.once('done', () => {
        this.isDone = true;
      });
    }
    const { selection, settings } = this.testProcess;
    const file = this.declaringFile();
    const isInSelectedFile = settings.files?.includes(file) ?? true;
    if (isInSelectedFile && selection.hasName(test.name)) this.watch(test, file, test.name);
    else test._skip = true;
  }

  /** The file whose top level is running: the project's outermost frame above the loader. */
  private declaringFile(): string {
    const { selection } = this.testProcess;
    const isOwn = (file: string): boolean => selection.isOwn(file) && !file.endsWith('preload.cjs');
    const outermost = filesOnStack().findLast(isOwn);
    return outermost ? selection.nameOf(outermost) : this.loading;
  }

  private watch(test: TapeTest, file: string, name: string): void {
    const watched: Watched = {
      test,
      file,
      name,
      began: false,
      assertions: { held: 0, skipped: 0, todo: 0 },
      thrown: [],
    };
    this.tests.push(watched);
    test.once('prerun', () => {
      watched.began = true;
    });
    test.on('test', (subtest: TapeTest) =>
      this.watch(subtest, file, name + NAME_SEPARATOR + subtest.name),
    );
    test.on('result', (result: Assertion | string) => {
      if (typeof result === 'string') return;
      if (result.skip) watched.assertions.skipped++;
      else if (result.todo) watched.assertions.todo++;
      else if (result.ok) watched.assertions.held++;
      else if (watched.thrown.length < MOST_THROWN) watched.thrown.push(describeAssertion(result));
    });
  }

  private end({ natural, uncaught }: Ending): void {
    const begun = this.tests.filter(({ began }) => began);
    let running = begun.findLast(({ test }) => !test.ended);
    if (uncaught) running ??= begun.at(-1);
    const crash = natural ? undefined : uncaught;
    if (crash && running) {
      running.thrown.push(crash);
    } else if (crash) {
      this.report.add({ type: 'error', file: this.loading, thrown: crash, loading: true });
    } else if (natural && running) {
      running.thrown.push({ message: 'The test never ended.' });
    }
    for (const watched of begun) {
      // Of a test that a crash or an exit cut short, only a failure is known.
      if (watched.test.ended || watched.thrown.length > 0) this.report.add(recordOf(watched));
    }

    if (crash) {
      const when = running ? `in "${running.name}"` : `while it loaded ${this.loading}`;
      this.report.add({ type: 'end', gap: `tape crashed ${when}, so no later test ran.` });
    } else if (natural || this.isDone) {
      const isWhole = Boolean(this.results?._only) || begun.length === this.tests.length;
      const gap = isWhole ? undefined : 'tape stopped before it had run every test.';
      this.report.add({ type: 'end', gap });
    }
  }
}

/** Innermost first, as far as Node's module loader. */
function filesOnStack(): string[] {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES_SEARCHED;
  const lines = String(new Error().stack).split('\n');
  Error.stackTraceLimit = limit;
  const loader = lines.findIndex((line) => line.includes('internal/modules/'));
  const aboveLoader = loader < 0 ? lines : lines.slice(0, loader);
  return aboveLoader.flatMap((line) => FILE_OF_FRAME.exec(line)?.[1] ?? []);
}

function describeAssertion(assertion: Assertion): Thrown {
  const { name, operator, actual, error } = assertion;
  if (operator === 'error' && actual instanceof Error) return describeThrown(actual);
  return {
    message: `AssertionError: ${name ?? operator}`,
    stack: describeThrown(error).stack,
    ...comparedValues(assertion),
  };
}

function recordOf(watched: Watched): TestRecord {
  const { file, name, thrown } = watched;
  return { type: 'test', file, name, status: statusOf(watched), thrown };
}

function statusOf({ test, assertions, thrown }: Watched): TestRecord['status'] {
  if (thrown.length > 0) return 'failed';
  const noneHeld = assertions.held === 0;
  if (test._todo || (noneHeld && assertions.todo > 0)) return 'todo';
  if (test._skip || !test._cb || (noneHeld && assertions.skipped > 0)) return 'skipped';
  return 'passed';
}
