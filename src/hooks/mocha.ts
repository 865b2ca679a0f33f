import type { EventEmitter } from 'node:events';
import type { TestRecord } from '../core/runners/javascript/records';
import { type TestProcess, onModuleLoaded, variableOf } from './host';
import { atExit, describeThrown, type Report } from './report';

const RUNNER = 'mocha';

interface Runnable {
  type?: string;
  title: string;
  file?: string;
  parent?: Suite;
  fullTitle(): string;
}
interface Suite extends EventEmitter {
  file?: string;
  tests: Runnable[];
  suites: Suite[];
  _bail: boolean;
}
interface MochaRunner extends EventEmitter {
  failures: number;
  total: number;
  _abort?: boolean;
  _grep: RegExp;
  _invert?: boolean;
}
interface Mocha {
  files: string[];
  suite: Suite;
  options: { parallel?: boolean; bail?: boolean; dryRun?: boolean; delay?: boolean };
  loadFiles: (this: Mocha, ...args: unknown[]) => void;
  loadFilesAsync?: (this: Mocha, ...args: unknown[]) => Promise<void>;
  run: (this: Mocha, ...args: unknown[]) => MochaRunner;
}

/** Wraps the Mocha class, which the command line, `--parallel` workers and scripts of a project's own all go through. */
export function watchMocha(host: TestProcess): void {
  onModuleLoaded(/\/node_modules\/mocha[^/]*\/lib\/mocha\.c?js$/, ({ exports }) => {
    const prototype = (exports as { prototype?: Mocha }).prototype;
    if (prototype) wrap(prototype, host);
  });
}

function wrap(prototype: Mocha, host: TestProcess): void {
  const { loadFiles, loadFilesAsync, run } = prototype;
  let current: MochaRun | undefined;
  /** A Mocha that starts while another is running belongs to a test. */
  const runOf = (mocha: Mocha): MochaRun | undefined => {
    if ((!current || current.hasEnded) && host.claim(RUNNER)) current = new MochaRun(host, mocha);
    return current?.mocha === mocha ? current : undefined;
  };
  atExit(({ uncaught }) => current?.abandon(uncaught));

  prototype.loadFiles = function (...args) {
    const watched = runOf(this);
    try {
      loadFiles.apply(this, args);
    } catch (error) {
      watched?.abandon(describeThrown(error));
      throw error;
    }
    watched?.prune();
  };
  prototype.loadFilesAsync =
    loadFilesAsync &&
    async function (this: Mocha, ...args) {
      const watched = runOf(this);
      await loadFilesAsync.apply(this, args).catch((error: unknown) => {
        watched?.abandon(describeThrown(error));
        throw error;
      });
      watched?.prune();
    };
  prototype.run = function (...args) {
    const watched = runOf(this);
    const runner = run.apply(this, args);
    watched?.listenTo(runner);
    return runner;
  };
}

class MochaRun {
  hasEnded = false;
  private readonly report: Report;
  /** A test can pass and then fail, so nothing is written before the end. */
  private readonly results = new Map<Runnable, TestRecord>();
  private loading = '';
  private isRunning = false;

  constructor(
    private readonly host: TestProcess,
    readonly mocha: Mocha,
  ) {
    const { selection } = host;
    const worker = /\/lib\/nodejs\/worker\.c?js$/.test(host.entry);
    this.report = host.begin(RUNNER, { worker });
    mocha.files = mocha.files.filter((file) => selection.needsLoading(file));
    mocha.suite.on(
      'pre-require',
      (_context, file: string | null) => (this.loading = file ? selection.nameOf(file) : ''),
    );
    if (mocha.options.parallel && !worker)
      host.onSpawn((spawn) => variableOf(spawn, 'MOCHA_WORKER_ID') && host.passHooksTo(spawn));
  }

  prune(suite = this.mocha.suite): void {
    const { selection } = this.host;
    if (!selection.isNarrowed) return;
    // One failure on the old source must not hide the other tests of a proof.
    suite._bail = false;
    suite.tests = suite.tests.filter(
      (test) =>
        (!test.file || selection.hasFile(test.file)) && selection.hasName(test.fullTitle().trim()),
    );
    suite.suites.forEach((child) => this.prune(child));
  }

  listenTo(runner: MochaRunner): void {
    this.isRunning = true;
    if (runner.constructor.name === 'ParallelBufferedRunner') {
      runner.prependOnceListener('end', () =>
        this.end(
          runner._abort === true || (this.mocha.options.bail === true && runner.failures > 0),
        ),
      );
      return;
    }
    // With no tests, old versions have already ended.
    if (runner.total === 0 && !this.mocha.options.delay) return this.end(false);
    runner.on(
      'pass',
      (test: Runnable) =>
        this.results.has(test) ||
        this.note(test, { status: this.mocha.options.dryRun ? 'skipped' : 'passed' }),
    );
    runner.on('pending', (test: Runnable) => this.note(test, { status: 'skipped' }));
    // First, because reporters rewrite the error's values.
    runner.prependListener('fail', (failed: Runnable, error: unknown) =>
      this.noteFailure(runner, failed, error),
    );
    runner.prependOnceListener('end', () =>
      this.end(this.unreported(runner, this.mocha.suite).length > 0),
    );
  }

  /** The process is ending, or a file did not load. */
  abandon(thrown: ReturnType<typeof describeThrown> | undefined): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.results.forEach((record) => this.report.add(record));
    if (thrown && !this.isRunning) {
      this.report.add({ type: 'error', file: this.loading, thrown, loading: true });
      this.report.add({
        type: 'end',
        gap: `mocha ran no tests, because ${this.loading || 'a file'} did not load.`,
      });
    }
  }

  private end(stoppedEarly: boolean): void {
    this.abandon(undefined);
    this.report.add({
      type: 'end',
      gap: stoppedEarly ? 'mocha stopped before it had run every test.' : undefined,
    });
  }

  private noteFailure(runner: MochaRunner, failed: Runnable, error: unknown): void {
    const thrown = describeThrown(error);
    const isBeforeHook = failed.type === 'hook' && failed.title.startsWith('"before');
    const tests =
      failed.type === 'test'
        ? [failed]
        : isBeforeHook && failed.parent
          ? this.unreported(runner, failed.parent)
          : [];
    for (const test of tests) this.note(test, { status: 'failed', thrown: [thrown] });
    if (tests.length === 0 || this.hasEnded)
      this.report.add({ type: 'error', file: this.fileOf(failed), thrown, loading: false });
  }

  private note(test: Runnable, outcome: Pick<TestRecord, 'status' | 'thrown'>): void {
    if (this.results.get(test)?.status !== 'failed')
      this.results.set(test, {
        type: 'test',
        file: this.fileOf(test),
        name: test.fullTitle().trim(),
        ...outcome,
      });
  }

  private fileOf(runnable: Runnable): string {
    const file = runnable.file ?? runnable.parent?.file;
    return file ? this.host.selection.nameOf(file) : '';
  }

  private unreported(runner: MochaRunner, top: Suite): Runnable[] {
    // A retried test reports through a copy, which the suite may not list.
    const copies = [...this.results.keys()].filter((test) => !test.parent?.tests.includes(test));
    const isReported = (test: Runnable): boolean =>
      this.results.has(test) ||
      copies.some((copy) => copy.parent === test.parent && copy.title === test.title);
    const isWanted = (test: Runnable): boolean =>
      test.fullTitle().search(runner._grep) >= 0 !== (runner._invert === true);
    const testsOf = (suite: Suite): Runnable[] => [
      ...suite.tests,
      ...suite.suites.flatMap(testsOf),
    ];
    return testsOf(top).filter((test) => !isReported(test) && isWanted(test));
  }
}
