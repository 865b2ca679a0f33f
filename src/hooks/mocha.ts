import type { EventEmitter } from 'node:events';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { onModuleLoaded } from './modules';
import { RUNNING_TEST_FILE } from './protocol';
import { atExit, describeThrown, type Report } from './report';
import { type TestProcess, variableOf } from './test-process';

const RUNNER = 'mocha';
const MOCHA_MODULE = /\/node_modules\/mocha[^/]*\/lib\/mocha\.c?js$/;
const WORKER_SCRIPT = /\/lib\/nodejs\/worker\.c?js$/;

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

/** Wraps the Mocha class, which the command, its workers and a project's own scripts all use. */
export function watchMocha(testProcess: TestProcess): void {
  onModuleLoaded(MOCHA_MODULE, ({ exports }) => {
    const prototype = (exports as { prototype?: Mocha }).prototype;
    if (prototype) wrap(prototype, testProcess);
  });
}

function wrap(prototype: Mocha, testProcess: TestProcess): void {
  const { loadFiles, loadFilesAsync, run } = prototype;
  let current: MochaRun | undefined;
  /** A Mocha that starts while another is running belongs to a test. */
  const runOf = (mocha: Mocha): MochaRun | undefined => {
    const isIdle = !current || current.hasEnded;
    if (isIdle && testProcess.claim(RUNNER)) current = new MochaRun(testProcess, mocha);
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
  if (loadFilesAsync) {
    prototype.loadFilesAsync = async function (...args) {
      const watched = runOf(this);
      try {
        await loadFilesAsync.apply(this, args);
      } catch (error) {
        watched?.abandon(describeThrown(error));
        throw error;
      }
      watched?.prune();
    };
  }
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
    private readonly testProcess: TestProcess,
    readonly mocha: Mocha,
  ) {
    const { selection } = testProcess;
    const worker = WORKER_SCRIPT.test(testProcess.entry);
    this.report = testProcess.begin(RUNNER, { worker });
    mocha.files = mocha.files.filter((file) => selection.needsLoading(file));
    mocha.suite.on('pre-require', (_context, file: string | null) => {
      this.loading = file ? selection.nameOf(file) : '';
    });
    if (mocha.options.parallel && !worker) {
      testProcess.onSpawn((spawn) => {
        if (variableOf(spawn, 'MOCHA_WORKER_ID')) testProcess.passHooksTo(spawn);
      });
    }
  }

  prune(suite = this.mocha.suite): void {
    const { selection } = this.testProcess;
    if (!selection.isNarrowed) return;
    // One failure on the old source must not hide the other tests of a proof.
    suite._bail = false;
    suite.tests = suite.tests.filter((test) => {
      const isInSelectedFile = !test.file || selection.hasFile(test.file);
      return isInSelectedFile && selection.hasName(test.fullTitle().trim());
    });
    suite.suites.forEach((child) => this.prune(child));
  }

  listenTo(runner: MochaRunner): void {
    const { bail, delay, dryRun } = this.mocha.options;
    this.isRunning = true;
    // Under --parallel, the workers report the tests.
    if (runner.constructor.name === 'ParallelBufferedRunner') {
      runner.prependOnceListener('end', () => {
        const hasBailed = bail === true && runner.failures > 0;
        this.end({ stoppedEarly: hasBailed || runner._abort === true });
      });
      return;
    }
    // With no tests, old versions have already ended.
    if (runner.total === 0 && !delay) {
      this.end({ stoppedEarly: false });
      return;
    }
    const tellMarks = ({ file }: { file?: string }): void => {
      Reflect.set(globalThis, Symbol.for(RUNNING_TEST_FILE), file);
    };
    for (const event of ['suite', 'hook', 'test']) runner.on(event, tellMarks);
    runner.on('pass', (test: Runnable) => {
      if (!this.results.has(test)) this.note(test, { status: dryRun ? 'skipped' : 'passed' });
    });
    runner.on('pending', (test: Runnable) => this.note(test, { status: 'skipped' }));
    // First, because reporters rewrite the error's values.
    runner.prependListener('fail', (failed: Runnable, error: unknown) => {
      this.noteFailure(runner, failed, describeThrown(error));
    });
    runner.prependOnceListener('end', () => {
      this.end({ stoppedEarly: this.unreported(runner, this.mocha.suite).length > 0 });
    });
  }

  /** The process is ending, or a file did not load. */
  abandon(thrown: Thrown | undefined): void {
    if (this.hasEnded) return;
    this.writeResults();
    if (!thrown || this.isRunning) return;
    const gap = `mocha ran no tests, because ${this.loading || 'a file'} did not load.`;
    this.report.add({ type: 'error', file: this.loading, thrown, loading: true });
    this.report.add({ type: 'end', gap });
  }

  private end({ stoppedEarly }: { stoppedEarly: boolean }): void {
    if (!this.hasEnded) this.writeResults();
    const gap = stoppedEarly ? 'mocha stopped before it had run every test.' : undefined;
    this.report.add({ type: 'end', gap });
  }

  private writeResults(): void {
    this.hasEnded = true;
    for (const record of this.results.values()) this.report.add(record);
  }

  private noteFailure(runner: MochaRunner, failed: Runnable, thrown: Thrown): void {
    const tests = this.testsFailedBy(runner, failed);
    for (const test of tests) this.note(test, { status: 'failed', thrown: [thrown] });
    if (tests.length === 0 || this.hasEnded) {
      this.report.add({ type: 'error', file: this.fileOf(failed), thrown, loading: false });
    }
  }

  /** A failed `before` is the failure of each test that it kept from running. */
  private testsFailedBy(runner: MochaRunner, failed: Runnable): Runnable[] {
    if (failed.type === 'test') return [failed];
    const isBeforeHook = failed.type === 'hook' && failed.title.startsWith('"before');
    return isBeforeHook && failed.parent ? this.unreported(runner, failed.parent) : [];
  }

  private note(test: Runnable, outcome: Pick<TestRecord, 'status' | 'thrown'>): void {
    if (this.results.get(test)?.status === 'failed') return;
    const name = test.fullTitle().trim();
    this.results.set(test, { type: 'test', file: this.fileOf(test), name, ...outcome });
  }

  private fileOf(runnable: Runnable): string {
    const file = runnable.file ?? runnable.parent?.file;
    return file ? this.testProcess.selection.nameOf(file) : '';
  }

  private unreported(runner: MochaRunner, top: Suite): Runnable[] {
    // A retried test reports through a copy, which the suite may not list.
    const copies = [...this.results.keys()].filter((test) => !test.parent?.tests.includes(test));
    const isReported = (test: Runnable): boolean =>
      this.results.has(test) ||
      copies.some((copy) => copy.parent === test.parent && copy.title === test.title);
    return testsOf(top).filter((test) => !isReported(test) && passesGrep(runner, test));
  }
}

function testsOf(suite: Suite): Runnable[] {
  return [...suite.tests, ...suite.suites.flatMap(testsOf)];
}

function passesGrep(runner: MochaRunner, test: Runnable): boolean {
  const matches = test.fullTitle().search(runner._grep) >= 0;
  return runner._invert === true ? !matches : matches;
}
