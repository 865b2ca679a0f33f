import type { EventEmitter } from 'node:events';
import type { TestRecord } from '../core/runners/javascript/records';
import type { TestProcess } from './host';
import { NAME_SEPARATOR } from './protocol';
import { describeThrown, type Report } from './report';
import { gathersFiles } from './selection';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  column?: number;
  skip?: boolean | string;
  todo?: boolean | string;
  message?: string;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

const NAMED_AS_TEST = /[.-](test|spec)\.[cm]?[jt]sx?$/;

/** Turns the events of one process into records. Results come in the order of declaration, children before their parent. */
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
    private readonly host: TestProcess,
    private readonly report: Report,
    private readonly entry: string | undefined,
  ) {
    this.gathersFiles = entry !== undefined && gathersFiles(entry);
  }

  listenTo(stream: EventEmitter): void {
    const on = (type: string, listener: (event: TestEvent) => unknown): unknown =>
      stream.on(type, (event: TestEvent) => this.isRunner || listener(event));
    on('test:dequeue', (event) => this.started.add(placeOf(event)));
    on('test:start', ({ name, nesting }) => {
      this.hasBegun = true;
      this.open[nesting] = { name, below: [] };
    });
    on('test:pass', (event) => this.close(event));
    on('test:fail', (event) => this.close(event));
    on('test:plan', ({ nesting }) => (this.isComplete ||= nesting === 0));
    on('test:diagnostic', ({ nesting, message = '' }) => {
      if (nesting === 0 && /^(Error|Warning): .*(asynchronous activity|uncaught)/s.test(message))
        this.addError(this.fileOf({}), { message });
    });
  }

  flush(): void {
    for (const { below } of this.open.splice(0)) below.forEach((record) => this.report.add(record));
  }

  private close(event: TestEvent): void {
    const below = this.open.splice(event.nesting)[0]?.below ?? [];
    const name = [...this.open.map((level) => level.name), event.name].join(NAME_SEPARATOR);
    const isSuite = event.details?.type === 'suite' || event.name === process.argv[1];
    const records = isSuite
      ? this.closeSuite(event, below)
      : [...below, ...this.recordOf(event, name, below)];
    const parent = this.open.at(-1);
    for (const record of records) {
      if (parent) parent.below.push(record);
      else this.report.add(record);
    }
  }

  private closeSuite(event: TestEvent, below: TestRecord[]): TestRecord[] {
    const error = event.details?.error;
    if (
      !error ||
      event.todo ||
      error.failureType === 'subtestsFailed' ||
      error.failureType === 'cancelledByParent'
    )
      return below;
    const thrown = describeThrown(error.cause ?? error);
    const stopped =
      error.failureType === 'hookFailed'
        ? below.filter((record) => this.cancelled.has(record))
        : [];
    // As in other runners, a failed `before` is the failure of each test that it kept from running.
    for (const record of stopped) Object.assign(record, { thrown: [thrown], unrun: false });
    if (stopped.length === 0)
      this.addError(this.fileOf(event), thrown, error.failureType !== 'hookFailed');
    return below;
  }

  private recordOf(event: TestEvent, name: string, below: TestRecord[]): TestRecord[] {
    if (this.host.selection.isNarrowed && event.skip === 'test name does not match pattern')
      return [];
    const file = this.fileOf(event);
    if (this.entry && file !== this.host.selection.nameOf(this.entry))
      this.report.add({ type: 'shared' });
    const test = {
      type: 'test',
      file,
      name,
      line: event.file && this.host.selection.nameOf(event.file) === file ? event.line : undefined,
    } as const;
    const error = event.details?.error;
    if (event.todo !== undefined && event.todo !== false) return [{ ...test, status: 'todo' }];
    if (!error)
      return [
        {
          ...test,
          status: event.skip !== undefined && event.skip !== false ? 'skipped' : 'passed',
        },
      ];
    this.hasFailed = true;
    const ofSubtests =
      error.failureType === 'subtestsFailed'
        ? below.flatMap((record) => (record.unrun ? [] : (record.thrown ?? []))).slice(0, 10)
        : [];
    const record: TestRecord = {
      ...test,
      status: 'failed',
      thrown: ofSubtests.length > 0 ? ofSubtests : [describeThrown(error.cause ?? error)],
    };
    if (error.failureType === 'cancelledByParent') {
      this.cancelled.add(record);
      record.unrun = !this.started.has(placeOf(event));
    }
    return [record];
  }

  /** The event names the caller of `test()`, which may be a helper that many test files share. */
  private fileOf({ file }: { file?: string }): string {
    const { selection } = this.host;
    const entry = this.entry && selection.nameOf(this.entry);
    const caller = file && selection.isOwn(file) ? selection.nameOf(file) : undefined;
    return (
      (caller && (!entry || NAMED_AS_TEST.test(caller) || this.gathersFiles) ? caller : entry) ?? ''
    );
  }

  private addError(file: string, thrown: ReturnType<typeof describeThrown>, loading = true): void {
    this.hasFailed = true;
    this.report.add({ type: 'error', file, thrown, loading });
  }
}

function placeOf({ name, nesting, line, column }: TestEvent): string {
  return `${nesting}:${line}:${column}:${name}`;
}
