import { shortened } from '../core/util/wording';
import { isFancy, printable, stderrStyle } from './terminal';

const ERASE_LINE = '\r\x1b[2K';

/** What is happening now, and for how long, on one line of a terminal. In a pipe it prints nothing. */
export class StatusLine {
  #timer: NodeJS.Timeout | undefined;

  show(text: string): void {
    if (!isFancy(process.stderr)) return;
    const since = Date.now();
    const draw = (): void => {
      const line = `${shortened(text.replace(/\s+/g, ' '), Math.max(20, (process.stderr.columns || 80) - 12))}… ${Math.floor((Date.now() - since) / 1000)} s`;
      process.stderr.write(ERASE_LINE + printable(stderrStyle.dim(line)));
    };
    clearInterval(this.#timer);
    this.#timer = setInterval(draw, 500).unref();
    draw();
  }

  /** Makes room for a line of output. The status comes back below it. */
  clear(): void {
    if (this.#timer) process.stderr.write(ERASE_LINE);
  }

  stop(): void {
    this.clear();
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
