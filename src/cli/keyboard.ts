import { setTimeout as sleep } from 'node:timers/promises';
import { isInForeground } from './foreground';
import { LineEditor } from './line-editor';
import type { LastLine } from './status-line';
import { isFancy, printable, stderrStyle as style } from './terminal';

const LEAD = 'You: ';
const HINT = ' · type to steer ';
/** A question waits for a line that is being typed, until the typing pauses for this long. */
const TYPING_PAUSE_MS = 2000;
const POLL_MS = 50;

/**
 * What the user types on a terminal when no question is on the screen. It is only ever a message for
 * the model, and never an answer.
 */
export class Keyboard implements LastLine {
  readonly reservedColumns = HINT.length;
  #editor: LineEditor | undefined;
  #onText: ((text: string) => void) | undefined;
  /** Set while a follow-up is awaited. */
  #giveUp: (() => void) | undefined;
  /** An unfinished line, kept while something else has the terminal. */
  #draft = '';
  #status = '';
  #lead = '';
  #lastKeyAt = 0;
  #isLent = false;
  #hasEnded = false;

  constructor() {
    if (process.platform === 'win32') return;
    process.on('SIGCONT', () => {
      void this.#open();
    });
  }

  /** Hands over each line from now on, until `stop`. */
  listen(onText: (text: string) => void): void {
    this.#onText = onText;
    void this.#open();
  }

  stop(): void {
    this.#onText = undefined;
    this.#close();
  }

  /** One message. Undefined for an empty line, Ctrl+C or Ctrl+D. */
  async nextMessage(signal: AbortSignal): Promise<string | undefined> {
    if (this.#hasEnded || signal.aborted) return undefined;
    const message = await new Promise<string>((resolve) => {
      this.#giveUp = () => resolve('');
      signal.addEventListener('abort', this.#giveUp, { once: true });
      if (!isFancy(process.stderr)) process.stderr.write(LEAD);
      this.listen(resolve);
    });
    if (this.#giveUp) signal.removeEventListener('abort', this.#giveUp);
    this.#giveUp = undefined;
    this.stop();
    return message || undefined;
  }

  /** Lets a question have the terminal. What was typed before it stays a draft. */
  async lend<Value>(signal: AbortSignal, ask: () => Promise<Value>): Promise<Value> {
    while (this.#editor?.draft && Date.now() - this.#lastKeyAt < TYPING_PAUSE_MS) {
      await sleep(POLL_MS);
      signal.throwIfAborted();
    }
    this.#isLent = true;
    this.#close();
    try {
      return await ask();
    } finally {
      this.#isLent = false;
      void this.#open();
    }
  }

  draw(status: string): boolean {
    this.#status = status;
    this.#redraw();
    return this.#editor !== undefined;
  }

  hide(): boolean {
    this.#editor?.hide();
    // The output is printed by then.
    queueMicrotask(() => this.#redraw());
    return this.#editor !== undefined;
  }

  async #open(): Promise<void> {
    const isOurs = await isInForeground();
    if (!isOurs || !this.#onText || this.#editor || this.#isLent || this.#hasEnded) return;
    const listener = {
      onText: (text: string) => this.#onText?.(text),
      onKey: () => this.#noteKey(),
      // In raw mode, these keys send no signal.
      onInterrupt: () => process.emit('SIGINT'),
      onSuspend: () => this.#suspend(),
      onEnd: () => this.#end(),
    };
    this.#editor = new LineEditor(listener, this.#draft);
    this.#redraw();
  }

  #close(): void {
    this.#draft = this.#editor?.draft ?? this.#draft;
    this.#editor?.close();
    this.#editor = undefined;
  }

  #suspend(): void {
    this.#close();
    // To the whole job, as the terminal would send it.
    process.kill(0, 'SIGTSTP');
  }

  #end(): void {
    this.#editor = undefined;
    this.#hasEnded = true;
    this.#giveUp?.();
  }

  #noteKey(): void {
    this.#lastKeyAt = Date.now();
    if (this.#leadNow() !== this.#lead) this.#redraw();
  }

  #redraw(): void {
    this.#lead = this.#leadNow();
    this.#editor?.draw(this.#lead);
  }

  /** The status gives way to the typing. */
  #leadNow(): string {
    const showsStatus = this.#status !== '' && !this.#editor?.draft;
    return printable(showsStatus ? style.dim(this.#status + HINT) : style.bold(LEAD));
  }
}
