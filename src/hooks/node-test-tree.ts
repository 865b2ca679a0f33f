import type { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import type { TestRecord, Thrown } from '../core/runners/javascript/records';
import { MOST_THROWN, NAME_SEPARATOR } from './protocol';
import { describeThrown, type Report } from './report';
import { gathersFiles } from './test-files';
import type { TestProcess } from './test-process';

interface TestError {
  failureType?: string;
  cause?: unknown;
}

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  column?: number;
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: unknown;
  message?: string;
  details?: { type?: string; error?: TestError };
}

const NAMED_AS_TEST = /[.-](test|spec)\.[cm]?[jt]sx?$/;
const LATE_ERROR = /^(Error|Warning): .*(asynchronous activity|uncaught)/s;
const LEFT_OUT_BY_NAME = 'test name does not match pattern';

/**
 * Turns the events of one process into records. Results come in the order of declaration,
 * children before their parent.
 */
export class TestTree {
  /** The runner wrote its final plan. */
  isComplete = false;
  hasBegun = false;
  hasFailed = false;
  /** This process runs files, whose own processes report their tests. */
  isRunner = false;
  private readonly gathersFiles: boolean;
  private readonly open: { name: string; below: TestRecord[] }[] = [];
  private readonly started = new Set<string>();
  private readonly cancelled = new Set<TestRecord>();

  constructor(
    private readonly testProcess: TestProcess,
    private readonly report: Report,
    private readonly entry: string | undefined,
  ) {
    this.gathersFiles = entry !== undefined && gathersFiles(entry);
  }

  listenTo(stream: EventEmitter): void {
    const on = (type: string, listener: (event: TestEvent) => void): void => {
      stream.on(type, (event: TestEvent) => {
        if (!this.isRunner) listener(event);
      });
    };
    on('test:dequeue', (event) => this.started.add(placeOf(event)));
    on('test:start', ({ name, nesting }) => {
      this.hasBegun = true;
      this.open[nesting] = { name, below: [] };
    });
    on('test:pass', (event) => this.close(event));
    on('test:fail', (event) => this.close(event));
    on('test:plan', ({ nesting }) => {
      if (nesting === 0) this.isComplete = true;
    });
    on('test:diagnostic', ({ nesting, message = '' }) => {
      if (nesting === 0 && LATE_ERROR.test(message)) this.addError(this.fileOf({}), { message });
    });
  }

  flush(): void {
    const records = this.open.splice(0).flatMap(({ below }) => below);
    for (const record of records) this.report.add(record);
  }

  private close(event: TestEvent): void {
    const [level] = this.open.splice(event.nesting);
    const records = level?.below ?? [];
    const isSuite = event.details?.type === 'suite' || this.standsForFile(event);
    const isLeftOut = this.testProcess.selection.isNarrowed && event.skip === LEFT_OUT_BY_NAME;
    if (isSuite) this.noteSuiteError(event, records);
    else if (!isLeftOut) records.push(this.recordOf(event, records));

    const parent = this.open.at(-1);
    for (const record of records) {
      if (parent) parent.below.push(record);
      else this.report.add(record);
    }
  }

  /** Node reports a file that threw, or that declared no test, as if it were a test. */
  private standsForFile({ name, file }: TestEvent): boolean {
    if (name === process.argv[1]) return true;
    return this.entry === undefined && file !== undefined && resolve(name) === file;
  }

  private noteSuiteError(event: TestEvent, below: TestRecord[]): void {
    const error = event.details?.error;
    if (!error || event.todo) return;
    const { failureType } = error;
    if (failureType === 'subtestsFailed' || failureType === 'cancelledByParent') return;
    const thrown = describeThrown(error.cause ?? error);
    const isOfHook = failureType === 'hookFailed';
    const stopped = isOfHook ? below.filter((record) => this.cancelled.has(record)) : [];
    // As in other runners, a failed `before` is the failure of each test that it kept from running.
    for (const record of stopped) {
      record.thrown = [thrown];
      record.unrun = false;
    }
    if (stopped.length === 0) this.addError(this.fileOf(event), thrown, { loading: !isOfHook });
  }

  private recordOf(event: TestEvent, below: TestRecord[]): TestRecord {
    const { selection } = this.testProcess;
    const file = this.fileOf(event);
    if (this.entry && file !== selection.nameOf(this.entry)) this.report.add({ type: 'shared' });
    const name = [...this.open.map((level) => level.name), event.name].join(NAME_SEPARATOR);
    const record: TestRecord = { type: 'test', file, name, status: statusOf(event) };
    if (event.file && selection.nameOf(event.file) === file) record.line = event.line;

    const error = event.details?.error;
    if (!error || record.status !== 'failed') return record;
    this.hasFailed = true;
    record.thrown = causesOf(error, below);
    if (error.failureType === 'cancelledByParent') {
      this.cancelled.add(record);
      record.unrun = !this.started.has(placeOf(event));
    }
    return record;
  }

  /** The event names the caller of `test()`, which may be a helper that many test files share. */
  private fileOf({ file }: { file?: string }): string {
    const { selection } = this.testProcess;
    const entry = this.entry ? selection.nameOf(this.entry) : '';
    if (!file || !selection.isOwn(file)) return entry;
    const caller = selection.nameOf(file);
    const isTestFile = !entry || this.gathersFiles || NAMED_AS_TEST.test(caller);
    return caller && isTestFile ? caller : entry;
  }

  private addError(file: string, thrown: Thrown, { loading } = { loading: true }): void {
    this.hasFailed = true;
    this.report.add({ type: 'error', file, thrown, loading });
  }
}

function statusOf(event: TestEvent): TestRecord['status'] {
  const { todo = false, skip = false, expectFailure = false, details } = event;
  // Each may be a reason, even an empty one.
  if (todo !== false) return 'todo';
  if (details?.error) return 'failed';
  if (expectFailure !== false) return 'todo';
  return skip === false ? 'passed' : 'skipped';
}

function causesOf(error: TestError, subtests: TestRecord[]): Thrown[] {
  if (error.failureType === 'subtestsFailed') {
    const begun = subtests.filter(({ unrun }) => !unrun);
    const causes = begun.flatMap(({ thrown = [] }) => thrown);
    if (causes.length > 0) return causes.slice(0, MOST_THROWN);
  }
  return [describeThrown(error.cause ?? error)];
}

function placeOf({ name, nesting, line, column }: TestEvent): string {
  return `${nesting}:${line}:${column}:${name}`;
}
