import { createInterface, type Interface } from 'node:readline';
import { isFancy } from './terminal';

const ERASE_BELOW = '\r\x1b[J';

interface LineListener {
  /** The lines of a paste come as one text. */
  onText(text: string): void;
  onKey(): void;
  onInterrupt(): void;
  onSuspend(): void;
  /** Ctrl+D, or the terminal has gone. */
  onEnd(): void;
}

/** The terminal's last line, which can be typed in while output is printed above it. */
export class LineEditor {
  /** Otherwise the terminal edits the line, and hands it over on Enter. */
  readonly #isDrawn = isFancy(process.stderr);
  readonly #reader: Interface;
  #entered: string[] = [];
  /** The row of the cursor within the line, while the line is off the screen. */
  #hiddenRow: number | undefined;
  #row = 0;
  #isClosed = false;

  constructor(
    private readonly listener: LineListener,
    draft: string,
  ) {
    const { stdin: input, stderr: output } = process;
    this.#reader = createInterface({ input, output, terminal: this.#isDrawn, prompt: '' })
      .on('line', (line) => this.#enter(line))
      .on('SIGINT', () => listener.onInterrupt())
      .on('SIGTSTP', () => listener.onSuspend())
      .on('error', () => this.#end())
      .on('close', () => this.#end());
    input.on('keypress', this.#onKey);
    if (draft !== '') this.#reader.write(draft);
  }

  /** What has been typed and not yet entered. */
  get draft(): string {
    return this.#reader.line;
  }

  /** Draws the line anew, behind this text. */
  draw(lead: string): void {
    if (!this.#isDrawn || this.#isClosed) return;
    // Readline first goes up by as many rows as the line had.
    process.stderr.write('\n'.repeat(this.#hiddenRow ?? 0));
    this.#hiddenRow = undefined;
    this.#reader.setPrompt(lead);
    this.#reader.prompt(true);
  }

  /** Makes room for output, until the next `draw`. */
  hide(): void {
    if (!this.#isDrawn || this.#hiddenRow !== undefined) return;
    const { rows } = this.#reader.getCursorPos();
    process.stderr.write('\x1b[A'.repeat(rows) + ERASE_BELOW);
    this.#hiddenRow = rows;
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.hide();
    process.stdin.off('keypress', this.#onKey);
    this.#reader.close();
  }

  readonly #onKey = (): void => {
    // In a paste, readline does not note that the line has wrapped until it draws it anew.
    const { rows } = this.#reader.getCursorPos();
    if (rows > this.#row) this.#reader.prompt(true);
    this.#row = rows;
    this.listener.onKey();
  };

  #enter(line: string): void {
    this.#entered.push(line);
    if (this.#entered.length > 1) return;
    setImmediate(() => this.listener.onText(this.#entered.splice(0).join('\n').trim()));
  }

  #end(): void {
    if (this.#isClosed) return;
    this.close();
    this.listener.onEnd();
  }
}
