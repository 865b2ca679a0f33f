import { cutLine, MID_LINE } from '../domain/output-cut';

const ROOM_FOR_CUT_LINE = 64;
/** A cut moves by up to this many bytes to fall between two lines. */
const LINE_REACH = 1024;
const NEWLINE = 0x0a;

/** Keeps the start and the end of a text of any length, within `limit` bytes. */
export class HeadAndTail {
  private bytes = Buffer.alloc(0);
  private used = 0;
  private total = 0;

  constructor(private readonly limit: number) {}

  add(text: string): void {
    const size = Buffer.byteLength(text);
    this.makeRoom(size);
    this.used += this.bytes.write(text, this.used);
    this.total += size;
  }

  text(): string {
    const kept = this.bytes.subarray(0, this.used);
    if (this.total <= this.limit) return kept.toString();
    const half = Math.floor((this.limit - ROOM_FOR_CUT_LINE) / 2);
    const headEnd = cutPoint(kept, half, -1);
    const tailStart = cutPoint(kept, kept.length - half, 1);
    const head = kept.toString('utf8', 0, headEnd);
    const tail = kept.toString('utf8', tailStart);
    const cutBytes = this.total - headEnd - (kept.length - tailStart);
    const lineEnd = head.endsWith('\n') ? '' : '\n';
    const tailMark = kept[tailStart - 1] === NEWLINE ? '' : MID_LINE;
    return `${head}${lineEnd}${cutLine(cutBytes)}\n${tailMark}${tail}`;
  }

  /** Drops the middle in place, so that a flood leaves no garbage behind. */
  private makeRoom(size: number): void {
    const half = Math.ceil(this.limit / 2);
    if (this.used > 2 * this.limit) {
      this.bytes.copyWithin(half, this.used - half, this.used);
      this.used = 2 * half;
    }
    if (this.used + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.used + size));
    this.bytes.copy(larger, 0, 0, this.used);
    this.bytes = larger;
  }
}

/** The start of a line near that place, or failing that of a character. */
function cutPoint(bytes: Buffer, from: number, step: 1 | -1): number {
  const reach = Math.min(LINE_REACH, from, bytes.length - from);
  for (let moved = 0; moved < reach; moved++) {
    if (bytes[from + moved * step - 1] === NEWLINE) return from + moved * step;
  }
  let at = from;
  while (continuesCharacter(bytes[at])) at += step;
  return at;
}

/** In UTF-8, all bytes of a character but its first are 10xxxxxx. */
function continuesCharacter(byte = 0): boolean {
  return (byte & 0b1100_0000) === 0b1000_0000;
}
