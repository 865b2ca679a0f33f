import childProcess from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import threads from 'node:worker_threads';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { hasArgument, removeArguments } from './arguments';
import { atExit, describeThrown, type Report } from './report';
import type { TestProcess } from './test-process';

const RUNNER = 'ava';
const AVA_COMMAND = /\/node_modules\/ava\/(entrypoints\/)?cli\.m?js$/;
const WRAPS_AN_ERROR = /^(Error thrown in test|Rejected promise returned by test)/;
const RUNS_NO_TESTS = /^(reset-cache|--version|--help)$/;
const OVERRULED = /^(-u|--update-snapshots|--fail-fast)$/;
const ONE_LINE_DIFFERENCE = /^- (.*)\n\+ .*$/;

interface FileOptions {
  file: string;
  failFast?: boolean;
}
interface AvaError {
  name?: string;
  message?: string;
  stack?: string;
  /** AVA 6 calls these `formattedDetails`, and hands over the error itself. */
  values?: { label: string; formatted: string }[];
  formattedDetails?: AvaError['values'];
  originalError?: { cause?: unknown };
}
interface AvaEvent {
  type: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  knownFailing?: boolean;
  err?: AvaError;
  options?: FileOptions;
}
interface Message {
  ava?: AvaEvent;
}

/** AVA has no reporter interface, so this listens to what each worker tells the main process. */
export function watchAva(testProcess: TestProcess): void {
  if (!AVA_COMMAND.test(testProcess.entry) || hasArgument(RUNS_NO_TESTS)) return;
  testProcess.claim(RUNNER);
  removeArguments(OVERRULED);
  const report = testProcess.begin(RUNNER, { isolated: true });
  const fileRuns: FileRun[] = [];
  const watch: Watch = (worker, { file, failFast = false }) => {
    const fileRun = new FileRun(report, testProcess.selection.nameOf(file), failFast);
    fileRuns.push(fileRun);
    worker.on('message', (message: Message | null) => {
      if (message?.ava) fileRun.note(message.ava);
    });
  };
  watchThreads(testProcess, watch);
  watchProcesses(watch);
  syncBuiltinESMExports();
  atExit(() => {
    const gaps = fileRuns.flatMap((fileRun) => fileRun.gap() ?? []);
    report.add({ type: 'end', gap: gaps[0] });
  });
}

type Watch = (worker: EventEmitter, options: FileOptions) => void;

function watchThreads({ selection }: TestProcess, watch: Watch): void {
  threads.Worker = class extends threads.Worker {
    constructor(script: string | URL, settings?: threads.WorkerOptions) {
      const data = settings?.workerData as { options?: Partial<FileOptions> } | undefined;
      const options = data?.options;
      const file = options?.file;
      const isLeftOut = file !== undefined && !selection.needsRunning(file);
      super(
        isLeftOut ? '' : script,
        isLeftOut ? { ...settings, eval: true, execArgv: [] } : settings,
      );
      if (file !== undefined && !isLeftOut) watch(this, { ...options, file });
    }
  };
}

/** A child process learns its file only once it has started, so none is left out. */
function watchProcesses(watch: Watch): void {
  const fork = childProcess.fork as (...args: unknown[]) => childProcess.ChildProcess;
  childProcess.fork = (...args: unknown[]): childProcess.ChildProcess => {
    const child = fork(...args);
    const send = child.send.bind(child) as (...args: unknown[]) => boolean;
    child.send = (message: unknown, ...rest: unknown[]): boolean => {
      const options = (message as Message | null)?.ava?.options;
      if (options) watch(child, options);
      return send(message, ...rest);
    };
    return child;
  };
}

class FileRun {
  private readonly waiting = new Set<string>();
  private hasDeclared = false;
  private hasSelected = false;
  private hasFailed = false;
  private hasExited = false;

  constructor(
    private readonly report: Report,
    private readonly file: string,
    private readonly failsFast: boolean,
  ) {}

  note({ type, title = '', skip, todo, knownFailing, err }: AvaEvent): void {
    switch (type) {
      case 'declared-test':
        this.hasDeclared = true;
        break;
      case 'selected-test':
        this.hasSelected = true;
        if (todo) this.settle(title, { status: 'todo' });
        else if (skip) this.settle(title, { status: 'skipped' });
        else this.waiting.add(title);
        break;
      case 'test-passed':
        this.settle(title, { status: knownFailing ? 'todo' : 'passed' });
        break;
      case 'test-failed':
        this.settle(title, { status: 'failed', thrown: [thrownOf(err)] });
        break;
      case 'process-exit':
        this.hasExited = true;
        break;
      default:
        if (err) this.addError(thrownOf(err));
    }
  }

  gap(): string | undefined {
    const wasSilent = !this.hasDeclared && !this.hasFailed;
    if (this.hasExited || this.waiting.size > 0 || wasSilent) {
      return `${this.file} ended before all its tests had run.`;
    }
    if (this.failsFast && this.hasFailed) return 'ava stopped at the first failure (failFast).';
    return undefined;
  }

  private addError(thrown: Thrown): void {
    this.hasFailed = true;
    this.report.add({ type: 'error', file: this.file, thrown, loading: !this.hasSelected });
  }

  private settle(name: string, outcome: Pick<TestRecord, 'status' | 'thrown'>): void {
    this.waiting.delete(name);
    this.hasFailed ||= outcome.status === 'failed';
    this.report.add({ type: 'test', file: this.file, name, ...outcome });
  }
}

function thrownOf(error: AvaError = {}): Thrown {
  const { name = 'Error', message = '', stack = '', originalError } = error;
  if (WRAPS_AN_ERROR.test(message)) {
    if (originalError?.cause !== undefined) return describeThrown(originalError.cause);
    const [beforeFrames] = stack.split('\n    at ');
    return describeThrown({ message: beforeFrames, stack });
  }
  const details = error.formattedDetails ?? error.values ?? [];
  const lines = details.flatMap(({ label, formatted }) => [label, formatted]);
  if (message) lines.unshift(message);
  const text = stripVTControlCharacters(lines.join('\n'));
  const thrown = describeThrown({ name, message: text, stack });
  const actual = actualValueIn(stripVTControlCharacters(details[0]?.formatted ?? ''));
  return actual === undefined ? thrown : { ...thrown, actual, expected: '' };
}

function actualValueIn(detail: string): string | undefined {
  const isOneValue = detail !== '' && !detail.includes('\n');
  return isOneValue ? detail : ONE_LINE_DIFFERENCE.exec(detail)?.[1];
}
