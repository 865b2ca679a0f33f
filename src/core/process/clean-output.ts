/* eslint-disable no-control-regex -- control characters are this file's subject */
const ANY_CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const CURSOR_TO_LINE_START = /\x1b\[[01]?G/g;
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]P_^][^\x07\x1b\n]*\x07?|[ -/]*[0-~]?)/g;
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

/** An unfinished line is held back, since a carriage return may yet overwrite it, but only up to this length. */
const LONGEST_HELD = 64 * 1024;
const LONGEST_ESCAPE = 2048;

/** Turns one stream into what a terminal would be left showing: no escapes, and the last frame of a progress bar. */
export class OutputCleaner {
  private held = '';

  /** Returns the text that is settled now. */
  push(chunk: string): string {
    const lineEnd = chunk.lastIndexOf('\n') + 1;
    const lines = lineEnd > 0 ? this.release() + chunk.slice(0, lineEnd) : '';
    this.held += chunk.slice(lineEnd);
    return clean(lines) + (this.held.length > LONGEST_HELD ? this.shortenHeld() : '');
  }

  end(): string {
    return clean(this.release());
  }

  private release(): string {
    const { held } = this;
    this.held = '';
    return held;
  }

  private shortenHeld(): string {
    const line = this.release();
    const lastEscape = line.lastIndexOf('\x1b');
    const split = line.length - lastEscape <= LONGEST_ESCAPE ? lastEscape : line.length;
    const frame = clean(line.slice(0, split));
    const rest = (line[split - 1] === '\r' ? '\r' : '') + line.slice(split);
    const isLong = frame.length > LONGEST_HELD / 2;
    this.held = isLong ? rest : frame + rest;
    return isLong ? frame : '';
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
