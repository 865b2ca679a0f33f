import type { EventEmitter } from 'node:events';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { type TestProcess, onModuleLoaded } from './host';
import { NAME_SEPARATOR } from './protocol';
import { atExit, describeThrown, type Ending, type Report, show } from './report';
import { textOf } from './selection';

const RUNNER = 'tape';
const IMPORTS_TAPE = /(from|require\()\s*['"]tape['"]/;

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

/** A test is one `test()` call, not one assertion: assertion numbers shift and their names repeat. */
export function watchTape(host: TestProcess): void {
  const { entry, selection } = host;
  let run: TapeRun | undefined;
  const begin = (): TapeRun | undefined =>
    (run ??= host.claim(RUNNER) ? new TapeRun(host) : undefined);
  if (/\/tape\/bin\/tape$/.test(entry)) begin();
  else if (
    selection.isOwn(entry) &&
    IMPORTS_TAPE.test(textOf(entry)) &&
    begin()?.load(entry) === false
  )
    run?.leaveOut();

  onModuleLoaded(/\/node_modules\/tape\/bin\/import-or-require\.js$/, (module) => {
    const load = module.exports as (file: string) => unknown;
    module.exports = (file: string): unknown =>
      run?.load(file) === false ? undefined : load(file);
  });
  onModuleLoaded(/\/node_modules\/tape\/lib\/results\.js$/, ({ exports }) => {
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

  constructor(private readonly host: TestProcess) {
    this.report = host.begin(RUNNER, {
      worker: process.env.NODE_TEST_CONTEXT !== undefined || process.env.TAP_CHILD_ID !== undefined,
    });
    atExit((ending) => this.end(ending));
  }

  /** Whether the file is to be loaded. */
  load(file: string): boolean {
    const { selection } = this.host;
    if (!selection.needsLoading(file)) return false;
    this.loading = selection.nameOf(file);
    return true;
  }

  leaveOut(): void {
    this.isDone = true;
    process.exit(0);
  }

  declare(results: Results, test: TapeTest): void {
    // A second harness is one that a test made.
    if (this.results && this.results !== results) return;
    if (!this.results) results.once('done', () => (this.isDone = true));
    this.results = results;
    const { selection, settings } = this.host;
    const file = this.declaringFile();
    if ((settings.files?.includes(file) ?? true) && selection.hasName(test.name))
      this.watch(test, file, test.name);
    else test._skip = true;
  }

  /** The file whose top level is running: the outermost of the project's frames above the module loader. */
  private declaringFile(): string {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 30;
    const lines = String(new Error().stack).split('\n');
    Error.stackTraceLimit = limit;
    const loader = lines.findIndex((line) => /internal\/modules\//.test(line));
    const files = lines
      .slice(0, loader < 0 ? undefined : loader)
      .flatMap(
        (line) => /(?:\(|at (?:async )?)((?:file:|\/|\w:\\).*):\d+:\d+\)?$/.exec(line)?.[1] ?? [],
      );
    const own = files
      .filter((file) => this.host.selection.isOwn(file) && !file.endsWith('preload.cjs'))
      .at(-1);
    return own ? this.host.selection.nameOf(own) : this.loading;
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
    test.once('prerun', () => (watched.began = true));
    test.on('test', (subtest: TapeTest) =>
      this.watch(subtest, file, name + NAME_SEPARATOR + subtest.name),
    );
    test.on('result', (result: Assertion | string) => {
      if (typeof result === 'string') return;
      if (result.skip) watched.assertions.skipped++;
      else if (result.todo) watched.assertions.todo++;
      else if (result.ok) watched.assertions.held++;
      else if (watched.thrown.length < 10) watched.thrown.push(describeAssertion(result));
    });
  }

  private end({ natural, uncaught }: Ending): void {
    const began = this.tests.filter((watched) => watched.began);
    const running = began.findLast(({ test }) => !test.ended) ?? (uncaught && began.at(-1));
    const crash = natural ? undefined : uncaught;
    if (crash && running) running.thrown.push(crash);
    else if (crash)
      this.report.add({ type: 'error', file: this.loading, thrown: crash, loading: true });
    else if (natural && running) running.thrown.push({ message: 'The test never ended.' });
    // Of the tests that a crash or an exit cut short, only a failure is known.
    began
      .filter(({ test, thrown }) => test.ended || thrown.length > 0)
      .forEach((watched) => this.report.add(recordOf(watched)));

    const isWhole = Boolean(this.results?._only) || began.length === this.tests.length;
    if (crash)
      this.report.add({
        type: 'end',
        gap: `tape crashed ${running ? `in "${running.name}"` : `while it loaded ${this.loading}`}, so no later test ran.`,
      });
    else if (natural || this.isDone)
      this.report.add({
        type: 'end',
        gap: isWhole ? undefined : 'tape stopped before it had run every test.',
      });
  }
}

function describeAssertion(assertion: Assertion): Thrown {
  const { name, operator, actual, expected, error } = assertion;
  if (operator === 'error' && actual instanceof Error) return describeThrown(actual);
  const values =
    'actual' in assertion || 'expected' in assertion
      ? { actual: show(actual), expected: show(expected) }
      : {};
  return {
    message: `AssertionError: ${name ?? operator}`,
    stack: describeThrown(error).stack,
    ...values,
  };
}

function recordOf({ test, file, name, assertions, thrown }: Watched): TestRecord {
  const record = { type: 'test', file, name } as const;
  if (thrown.length > 0) return { ...record, status: 'failed', thrown };
  if (test._todo || (assertions.todo > 0 && assertions.held === 0))
    return { ...record, status: 'todo' };
  return {
    ...record,
    status:
      test._skip || !test._cb || (assertions.skipped > 0 && assertions.held === 0)
        ? 'skipped'
        : 'passed',
  };
}
