import { isUtf8 } from 'node:buffer';
import { type Codec, damagedUtf8Codec, guessLegacyCodec } from './legacy-encodings';
import { refusal } from './refuse';

/** As in git, a NUL this near the start makes a file binary. */
const BINARY_PROBE = 8000;
const NO_BOM = Buffer.alloc(0);
const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);

const UTF8: Codec = {
  name: 'UTF-8',
  decode: (bytes) => bytes.toString('utf8'),
  encode: (text, reject) => {
    const halfOfAPair = /\p{Surrogate}/u.exec(text);
    return halfOfAPair ? reject(halfOfAPair[0]) : Buffer.from(text, 'utf8');
  },
};
const UTF16: Encoding[] = [
  {
    bom: Buffer.from([0xff, 0xfe]),
    codec: {
      name: 'UTF-16LE',
      decode: (bytes) => bytes.toString('utf16le'),
      encode: (text) => Buffer.from(text, 'utf16le'),
    },
  },
  {
    bom: Buffer.from([0xfe, 0xff]),
    codec: {
      name: 'UTF-16BE',
      decode: (bytes) => Buffer.from(bytes).swap16().toString('utf16le'),
      encode: (text) => Buffer.from(text, 'utf16le').swap16(),
    },
  },
];

export interface Encoding {
  bom: Buffer;
  codec: Codec;
}

export const PLAIN_UTF8: Encoding = { bom: NO_BOM, codec: UTF8 };

/** Undefined for a binary file. */
export function encodingOf(bytes: Buffer): Encoding | undefined {
  const startsWith = (bom: Buffer): boolean => bom.equals(bytes.subarray(0, bom.length));
  const head = bytes.subarray(0, BINARY_PROBE);
  const wide = UTF16.find(({ bom }) => startsWith(bom));
  if (wide)
    return bytes.length % 2 === 0 && !wide.codec.decode(head).includes('\0') ? wide : undefined;
  if (head.includes(0)) return undefined;
  if (startsWith(UTF8_BOM))
    return { bom: UTF8_BOM, codec: isUtf8(bytes) ? UTF8 : damagedUtf8Codec() };
  return isUtf8(bytes) ? PLAIN_UTF8 : { bom: NO_BOM, codec: guessLegacyCodec(bytes) };
}

export function decodeAs({ bom, codec }: Encoding, bytes: Buffer): string {
  return codec.decode(bytes.subarray(bom.length));
}

export function encodeAs({ bom, codec }: Encoding, text: string, fileName = 'The file'): Buffer {
  const reject = (character: string): never => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    throw refusal(
      `${fileName} is in the ${codec.name} encoding, which cannot hold ${JSON.stringify(character)} (U+${code}).`,
      'Write that character as an escape sequence, or use another.',
    );
  };
  return Buffer.concat([bom, codec.encode(text, reject)]);
}

/** The text without its BOM, with line ends as they are. Undefined for a binary file. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = encodingOf(bytes);
  return encoding && decodeAs(encoding, bytes);
}

/** The inverse of `decodeText`: the text in the original's encoding, with its BOM. UTF-8 if there is no original. */
export function encodeLike(original: Buffer | null, text: string): Buffer {
  return encodeAs((original && encodingOf(original)) ?? PLAIN_UTF8, text);
}
