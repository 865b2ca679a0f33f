/* eslint-disable no-control-regex -- control characters are this file's subject */
const ANY_CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const CURSOR_TO_LINE_START = /\x1b\[[01]?G/g;
/** A control sequence, a string such as a window's title, or a short escape. Each may be cut. */
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]P_^][^\x07\x1b\n]*\x07?|[ -/]*[0-~]?)/g;
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

/** An unfinished line is held back up to this length, as a carriage return may yet overwrite it. */
const LONGEST_HELD = 64 * 1024;
const LONGEST_ESCAPE = 2048;

/** Leaves what a terminal would show in the end: no escapes, and a progress bar's last frame. */
export class OutputCleaner {
  private held = '';

  /** Returns the text that is settled now. */
  push(chunk: string): string {
    const lineEnd = chunk.lastIndexOf('\n') + 1;
    const lines = lineEnd > 0 ? this.release() + chunk.slice(0, lineEnd) : '';
    this.held += chunk.slice(lineEnd);
    const overflow = this.held.length > LONGEST_HELD ? this.shortenHeld() : '';
    return clean(lines) + overflow;
  }

  end(): string {
    return clean(this.release());
  }

  private release(): string {
    const { held } = this;
    this.held = '';
    return held;
  }

  /** Drops the frames that were overwritten. If the last one is long too, it is returned. */
  private shortenHeld(): string {
    const line = this.release();
    // The last escape sequence may be unfinished, so it stays as it is.
    const lastEscape = line.lastIndexOf('\x1b');
    const split = line.length - lastEscape <= LONGEST_ESCAPE ? lastEscape : line.length;
    const frame = clean(line.slice(0, split));
    // A carriage return at the split has yet to overwrite the frame.
    const restStart = line[split - 1] === '\r' ? split - 1 : split;
    const rest = line.slice(restStart);
    if (frame.length > LONGEST_HELD / 2) {
      this.held = rest;
      return frame;
    }
    this.held = frame + rest;
    return '';
  }
}

function clean(text: string): string {
  if (!ANY_CONTROL.test(text)) return text;
  const plain = text
    .replace(CURSOR_TO_LINE_START, '\r')
    .replace(ESCAPE, '')
    .replace(CONTROL, '')
    .replaceAll('\r\n', '\n');
  return plain.includes('\r') ? plain.split('\n').map(lastFrame).join('\n') : plain;
}

function lastFrame(line: string): string {
  return line.split('\r').findLast(Boolean) ?? '';
}
