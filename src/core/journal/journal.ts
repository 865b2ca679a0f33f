import { type FileHandle, mkdir, open, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, StoreError } from '../domain/errors';
import { Queue } from '../util/concurrency';
import { parseJournal, type StoredEvents } from './parse';

/** Lines that nobody flushes are written this soon, so that a crash loses little. */
const LINGER_MS = 50;

/**
 * One run's append-only file of JSON lines. After a failed write it takes no more, so it never has
 * a hole.
 */
export class Journal {
  #handle: FileHandle | undefined;
  #waiting: string[] = [];
  readonly #writes = new Queue();
  #timer: NodeJS.Timeout | undefined;
  #failure: StoreError | undefined;
  /** The file's size as this process left it, and how much of that is whole lines. */
  #size = 0;
  #wholeBytes = 0;
  #isSynced = true;

  constructor(readonly path: string) {}

  async read(): Promise<StoredEvents> {
    const bytes = await readFile(this.path);
    const { events, wholeBytes } = parseJournal(bytes, this.path);
    this.#size = bytes.length;
    this.#wholeBytes = wholeBytes;
    this.#failure = undefined;
    return events;
  }

  /** True if another process has written to the file, or a write of ours did not reach it. */
  async isOutOfStep(): Promise<boolean> {
    await this.#tryToFlush();
    if (this.#failure) return true;
    const { size } = await stat(this.path);
    return size !== this.#size;
  }

  append(line: string): void {
    this.#waiting.push(line);
    this.#timer ??= setTimeout(() => {
      void this.#tryToFlush();
    }, LINGER_MS);
  }

  async flush(): Promise<void> {
    await this.#tryToFlush();
    if (this.#failure) throw this.#failure;
  }

  /** Resolves once the lines would outlast this process. They go on to the disk meanwhile. */
  async write(): Promise<void> {
    const written = this.#writes.run(() => this.#writeWaiting());
    void this.#tryToFlush();
    await written;
    if (this.#failure) throw this.#failure;
  }

  /** Lets go of the file. A later line opens it again. */
  async close(): Promise<void> {
    await this.#tryToFlush();
    await this.#writes.run(async () => {
      await this.#handle?.close().catch(() => undefined);
      this.#handle = undefined;
    });
  }

  /** Never rejects: a failure is kept for the next `flush`. */
  #tryToFlush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#writes.run(async () => {
      await this.#writeWaiting();
      await this.#sync();
    });
  }

  async #writeWaiting(): Promise<void> {
    const lines = this.#waiting.splice(0);
    if (lines.length === 0) return;
    await this.#unlessFailed(async () => {
      const bytes = Buffer.from(`${lines.join('\n')}\n`);
      this.#handle ??= await this.#open();
      await this.#handle.appendFile(bytes);
      this.#size += bytes.length;
      this.#wholeBytes = this.#size;
      this.#isSynced = false;
    });
  }

  async #sync(): Promise<void> {
    if (this.#isSynced) return;
    await this.#unlessFailed(async () => {
      await this.#handle?.datasync();
      this.#isSynced = true;
    });
  }

  async #unlessFailed(step: () => Promise<void>): Promise<void> {
    if (this.#failure) return;
    try {
      await step();
    } catch (error) {
      this.#failure = new StoreError(
        `The journal ${this.path} could not be written: ${messageOf(error)}`,
      );
    }
  }

  async #open(): Promise<FileHandle> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await this.#dropTornLine();
    return open(this.path, 'a', 0o600);
  }

  async #dropTornLine(): Promise<void> {
    if (this.#wholeBytes === this.#size) return;
    // Windows cannot truncate through a handle that appends.
    const handle = await open(this.path, 'r+');
    try {
      // A file that has grown since was not torn: its writer was in the middle of a line.
      const { size } = await handle.stat();
      if (size !== this.#size) return;
      this.#size = this.#wholeBytes;
      await handle.truncate(this.#wholeBytes);
    } finally {
      await handle.close();
    }
  }
}
