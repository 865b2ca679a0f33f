// A file name need not be valid UTF-8. Each byte that is not becomes a lone surrogate, which turns
// back into that byte.
import { isUtf8 } from 'node:buffer';
import { sep } from 'node:path';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ANY_LOW_SURROGATE = /[\udc80-\udcff]/;

export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length;) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    text += length
      ? bytes.toString('utf8', at, at + length)
      : String.fromCharCode(ESCAPE_BASE + bytes.readUInt8(at));
    at += length ?? 1;
  }
  return text;
}

export function encodeNames(text: string): Buffer {
  if (isPlainName(text)) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part),
    ),
  );
}

/** Whether the name can be handed over as a string, to a program for instance. */
export function isPlainName(name: string): boolean {
  return !ANY_LOW_SURROGATE.test(name) || !ESCAPED_BYTE.test(name);
}

export type DiskPath = string | Buffer;

/** What to give to a function of `fs`. */
export function onDisk(root: string, path: string): DiskPath {
  // `join` would tidy the path, which shows when it is done for each of 100,000 files.
  const absolute = path === '' ? root : `${root}${root.endsWith(sep) ? '' : sep}${path}`;
  return isPlainName(absolute) ? absolute : encodeNames(absolute);
}

/** The root is ''. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The nearest first, without the root. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let parent = parentOf(path); parent; parent = parentOf(parent)) parents.push(parent);
  return parents;
}
