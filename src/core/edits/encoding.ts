import { isAscii, isUtf8 } from 'node:buffer';
import { decode, encode } from 'iconv-lite';
import { isLegacyEncoding } from './encoding-names';
import { refusal } from './refuse';

export interface Encoding {
  name: string;
  bom: Buffer;
  /** UTF-16, in which even ASCII takes two bytes. */
  isWide?: boolean;
}

const NO_BOM = Buffer.alloc(0);
const UTF8: Encoding = { name: 'UTF-8', bom: NO_BOM };
const WITH_BOM: Encoding[] = [
  { name: 'UTF-8', bom: Buffer.from([0xef, 0xbb, 0xbf]) },
  { name: 'UTF-16LE', bom: Buffer.from([0xff, 0xfe]), isWide: true },
  { name: 'UTF-16BE', bom: Buffer.from([0xfe, 0xff]), isWide: true },
];

/** As in git, a NUL this near the start makes a file binary. */
const BINARY_PROBE = 8000;

/**
 * A byte that does not decode is held as this code plus its value, as Python does.
 * That is half of a surrogate pair, which no valid text holds, so it can be written back exactly.
 */
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTES = /([\udc80-\udcff]+)/u;
const HALF_A_PAIR = /\p{Surrogate}/gu;

/** In bytes read as Latin-1: from one outside ASCII, up to one that cannot continue a character. */
const NON_ASCII_RUN = /[\x80-\xff][0-9\x40-\xff]*/g;

/**
 * What a BOM says, or else the encoding that the user named, or else UTF-8. A file that is valid
 * UTF-8 beyond ASCII stays UTF-8, whatever was named. Undefined for a binary file.
 */
export function encodingOf(bytes: Buffer, named?: string): Encoding | undefined {
  const marked = WITH_BOM.find(({ bom }) => bom.equals(bytes.subarray(0, bom.length)));
  if (isBinary(bytes, marked)) return undefined;
  if (marked) return marked;
  if (named === undefined || !isLegacyEncoding(named)) return UTF8;
  if (isUtf8(bytes) && !isAscii(bytes)) return UTF8;
  return { name: named, bom: NO_BOM };
}

function isBinary(bytes: Buffer, encoding: Encoding | undefined): boolean {
  const start = bytes.subarray(0, BINARY_PROBE);
  if (!encoding?.isWide) return start.includes(0);
  return bytes.length % 2 !== 0 || start.toString('utf16le').includes('\0');
}

/**
 * The text without its BOM, with line ends as they are. Undefined for a binary file.
 * It loses nothing: `encodeLike` gives the same bytes back, even those that did not decode.
 */
export function decodeText(bytes: Buffer, named?: string): string | undefined {
  const encoding = encodingOf(bytes, named);
  return encoding && decodeAs(encoding, bytes);
}

/** The inverse of `decodeText`: the text in the original's encoding, with its BOM. */
export function encodeLike(original: Buffer | null, text: string, named?: string): Buffer {
  return encodeAs(encodingOf(original ?? Buffer.alloc(0), named) ?? UTF8, text);
}

export function hasUndecodedBytes(text: string): boolean {
  return text.search(HALF_A_PAIR) >= 0;
}

/** For a person or a model: each byte that did not decode becomes U+FFFD. Offsets stay the same. */
export function readable(text: string): string {
  return text.replace(HALF_A_PAIR, '\ufffd');
}

export function decodeAs({ name, bom, isWide }: Encoding, bytes: Buffer): string {
  const body = bytes.subarray(bom.length);
  if (isWide) return decode(body, name, { stripBOM: false });
  return decodeExactly(body, name) ?? decodeWithEscapes(body, name);
}

/** Undefined unless the text encodes to the very same bytes. */
function decodeExactly(bytes: Buffer, name: string): string | undefined {
  if (name === UTF8.name) return isUtf8(bytes) ? bytes.toString() : undefined;
  const text = decode(bytes, name, { stripBOM: false });
  const isExact = !text.includes('\ufffd') && encode(text, name).equals(bytes);
  return isExact ? text : undefined;
}

/** Word by word, so that one stray byte changes how no other line reads. */
function decodeWithEscapes(bytes: Buffer, name: string): string {
  const escape = (byte: string): string => String.fromCharCode(ESCAPE_BASE + byte.charCodeAt(0));
  return bytes
    .toString('latin1')
    .replace(
      NON_ASCII_RUN,
      (run) =>
        decodeExactly(Buffer.from(run, 'latin1'), name) ?? run.replace(/[\x80-\xff]/g, escape),
    );
}

export function encodeAs({ name, bom, isWide }: Encoding, text: string, path = 'The file'): Buffer {
  if (isWide) return Buffer.concat([bom, encode(text, name)]);
  const parts = text.split(ESCAPED_BYTES).map((part, index) => {
    // A split puts what its pattern captured at the odd places.
    if (index % 2 === 1) return unescaped(part);
    return encodeExactly(part, name) ?? refuseToEncode(part, name, path);
  });
  return Buffer.concat([bom, ...parts]);
}

function unescaped(escapes: string): Buffer {
  return Buffer.from(Array.from(escapes, (escape) => escape.charCodeAt(0) - ESCAPE_BASE));
}

/** Undefined unless the bytes decode to the very same text. */
function encodeExactly(text: string, name: string): Buffer | undefined {
  const bytes = encode(text, name);
  return decode(bytes, name, { stripBOM: false }) === text ? bytes : undefined;
}

function refuseToEncode(text: string, name: string, path: string): never {
  const character = [...new Set(text)].find((one) => !encodeExactly(one, name)) ?? text;
  throw refusal(
    `${path} is in the ${name} encoding, which cannot hold ${describeCharacter(character)}.`,
    'Write that character as an escape sequence, or use another.',
  );
}

/** Such as `"→" (U+2192)`. */
export function describeCharacter(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return `${JSON.stringify(character)} (U+${code})`;
}
