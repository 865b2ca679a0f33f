import childProcess from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import threads from 'node:worker_threads';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { changeArguments, type TestProcess } from './host';
import { atExit, describeThrown, type Report } from './report';

const RUNNER = 'ava';
const AVA_COMMAND = /\/node_modules\/ava\/(entrypoints\/)?cli\.m?js$/;
const WRAPS_AN_ERROR = /^(Error thrown in test|Rejected promise returned by test)/;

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
interface Message {
  ava?: {
    type: string;
    title?: string;
    skip?: boolean;
    todo?: boolean;
    knownFailing?: boolean;
    err?: AvaError;
    options?: FileOptions;
  };
}

/** AVA has no reporter interface, so this listens to what each file's worker tells the main process. */
export function watchAva(host: TestProcess): void {
  if (
    !AVA_COMMAND.test(host.entry) ||
    process.argv.some((argument) => /^(reset-cache|--version|--help)$/.test(argument))
  )
    return;
  host.claim(RUNNER);
  changeArguments({ remove: /^(-u|--update-snapshots|--fail-fast)$/, add: [] });
  const report = host.begin(RUNNER, { isolated: true });
  const files: FileRun[] = [];
  const watch = (worker: EventEmitter, options: FileOptions): void => {
    const run = new FileRun(report, host.selection.nameOf(options.file), options.failFast === true);
    files.push(run);
    worker.on('message', (message: Message | null) => message?.ava && run.note(message.ava));
  };
  watchThreads(host, watch);
  watchProcesses(watch);
  syncBuiltinESMExports();
  atExit(() => report.add({ type: 'end', gap: files.map((run) => run.gap()).find(Boolean) }));
}

type Watch = (worker: EventEmitter, options: FileOptions) => void;

function watchThreads({ selection }: TestProcess, watch: Watch): void {
  threads.Worker = class extends threads.Worker {
    constructor(script: string | URL, settings?: threads.WorkerOptions) {
      const options = (settings?.workerData as { options?: Partial<FileOptions> } | undefined)
        ?.options;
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

  note({ type, title = '', skip, todo, knownFailing, err }: NonNullable<Message['ava']>): void {
    if (type === 'declared-test') this.hasDeclared = true;
    else if (type === 'process-exit') this.hasExited = true;
    else if (type === 'test-passed')
      this.settle(title, { status: knownFailing ? 'todo' : 'passed' });
    else if (type === 'test-failed')
      this.settle(title, { status: 'failed', thrown: [thrownOf(err)] });
    else if (type === 'selected-test') {
      this.hasSelected = true;
      if (skip || todo) this.settle(title, { status: todo ? 'todo' : 'skipped' });
      else this.waiting.add(title);
    } else if (err) {
      this.hasFailed = true;
      this.report.add({
        type: 'error',
        file: this.file,
        thrown: thrownOf(err),
        loading: !this.hasSelected,
      });
    }
  }

  gap(): string | undefined {
    if (this.hasExited || this.waiting.size > 0 || !(this.hasDeclared || this.hasFailed))
      return `${this.file} ended before all its tests had run.`;
    return this.failsFast && this.hasFailed
      ? 'ava stopped at the first failure (failFast).'
      : undefined;
  }

  private settle(name: string, outcome: Pick<TestRecord, 'status' | 'thrown'>): void {
    this.waiting.delete(name);
    this.hasFailed ||= outcome.status === 'failed';
    this.report.add({ type: 'test', file: this.file, name, ...outcome });
  }
}

function thrownOf({
  name = 'Error',
  message = '',
  stack = '',
  values,
  formattedDetails = values ?? [],
  originalError,
}: AvaError = {}): Thrown {
  if (WRAPS_AN_ERROR.test(message)) {
    return originalError?.cause === undefined
      ? describeThrown({ message: stack.split('\n    at ')[0], stack })
      : describeThrown(originalError.cause);
  }
  const details = formattedDetails.map(({ label, formatted }) => ({
    label,
    text: stripVTControlCharacters(formatted),
  }));
  const shown = details[0]?.text ?? '';
  const actual = /^- (.*)\n\+ .*$/.exec(shown)?.[1] ?? (/^.+$/.test(shown) ? shown : undefined);
  const said = [message, ...details.map(({ label, text }) => `${label}\n${text}`)]
    .filter(Boolean)
    .join('\n');
  return {
    ...describeThrown({ name, message: said, stack }),
    ...(actual !== undefined && { actual, expected: '' }),
  };
}
