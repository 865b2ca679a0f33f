import { isFancy, oneLine, printable, stderrStyle } from './terminal';

const ERASE_LINE = '\r\x1b[2K';
const REDRAW_MS = 500;
const ROOM_FOR_TIME = 12;

/** Something else that uses the terminal's last line. Each call says whether it does so now. */
export interface LastLine {
  readonly reservedColumns: number;
  draw(status: string): boolean;
  hide(): boolean;
}

/** What is happening now, and for how long, on one line. In a pipe it prints nothing. */
export class StatusLine {
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly shared?: LastLine) {}

  show(text: string): void {
    if (!isFancy(process.stderr)) return;
    const since = Date.now();
    const draw = (): void => {
      const columns = (process.stderr.columns || 80) - (this.shared?.reservedColumns ?? 0);
      const seconds = Math.floor((Date.now() - since) / 1000);
      const line = `${oneLine(text, Math.max(20, columns - ROOM_FOR_TIME))}… ${seconds} s`;
      if (this.shared?.draw(line)) return;
      process.stderr.write(ERASE_LINE + printable(stderrStyle.dim(line)));
    };
    clearInterval(this.#timer);
    this.#timer = setInterval(draw, REDRAW_MS).unref();
    draw();
  }

  /** Makes room for a line of output. The status comes back below it. */
  clear(): void {
    if (this.shared?.hide()) return;
    if (this.#timer) process.stderr.write(ERASE_LINE);
  }

  stop(): void {
    this.shared?.draw('');
    this.clear();
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
