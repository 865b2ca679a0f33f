import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { LIMITS } from '../domain/limits';
import { OutputCleaner } from './clean-output';
import { HeadAndTail } from './head-and-tail';

type Listener = (text: string) => void;

const LIVE_INTERVAL_MS = 100;
const LIVE_BYTES = 16 * 1024;

/** Gathers a child's streams into one bounded text, and passes it on in small, spaced portions. */
export class Capture {
  private readonly whole = new HeadAndTail(LIMITS.outputBytes);
  private unsent?: { text: HeadAndTail; timer: NodeJS.Timeout };
  private readonly closers: (() => void)[] = [];

  /** `onFault` gets what a listener throws, which would otherwise end our own process. */
  constructor(
    private readonly onOutput: Listener | undefined,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Resolves when the stream has closed. */
  read(stream: Readable, onText?: Listener): Promise<void> {
    const decoder = new StringDecoder('utf8');
    const cleaner = new OutputCleaner();
    const take = (text: string): void => {
      this.notify(onText, text);
      this.add(cleaner.push(text));
    };
    stream.on('data', (chunk: Buffer) => take(decoder.write(chunk)));
    stream.on('error', this.onFault);
    this.closers.push(() => {
      stream.removeAllListeners('data').destroy();
      take(decoder.end());
      this.add(cleaner.end());
    });
    return new Promise((resolve) => stream.once('close', resolve));
  }

  /** Closes our ends of the pipes, whoever still holds the others. */
  finish(): string {
    for (const close of this.closers) close();
    this.send();
    return this.whole.text();
  }

  private add(text: string): void {
    if (!text) return;
    this.whole.add(text);
    if (!this.onOutput) return;
    this.unsent ??= {
      text: new HeadAndTail(LIVE_BYTES),
      timer: setTimeout(() => this.send(), LIVE_INTERVAL_MS),
    };
    this.unsent.text.add(text);
  }

  private send(): void {
    if (!this.unsent) return;
    const { text, timer } = this.unsent;
    this.unsent = undefined;
    clearTimeout(timer);
    this.notify(this.onOutput, text.text());
  }

  private notify(listener: Listener | undefined, text: string): void {
    try {
      if (text) listener?.(text);
    } catch (error) {
      this.onFault(error);
    }
  }
}
