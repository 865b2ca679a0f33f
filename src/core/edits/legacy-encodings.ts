import iconv from 'iconv-lite';

/** The patterns read a "binary" string, one character a byte. */
interface LegacyEncoding {
  name: string;
  /** One character outside ASCII. Its second byte may be in the ASCII range. */
  character: RegExp;
  /** Bytes that are usual in text of this encoding. */
  typical: RegExp;
  /** Must occur, where the usual bytes alone are those of another encoding too. */
  sign?: RegExp;
}

const HIGH_BYTE = /[\x80-\xff]/g;
const DOUBLE_BYTE = /[\x81-\xfe][\x40-\x7e\x80-\xfe]|[\x80-\xff]/g;
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const ACCENTS_IN_A_WORD = /(?<=[A-Za-z])[\xc0-\xff]{2}|[\xc0-\xff]{2}(?=[a-z])/;
const WESTERN = new RegExp(
  `(?<![\\x80-\\xff])(?:${ACCENTS_IN_A_WORD.source}|[\\x80\\x85\\x91-\\xff])(?![\\x80-\\xff@[\\\\^{|~])`,
  'g',
);
const SAMPLE_BYTES = 64 * 1024;
/** A byte that decodes to nothing is shown as this private-use character plus its value, and so is written back as it was. */
const STRAY_BYTES = 0xef00;
const STRAY = /[\uef00-\uefff]/g;

/** One ideograph inside a Latin word is more likely an accented letter and its neighbour. */
function ideographs(character: RegExp): RegExp {
  return new RegExp(
    `(?:${character.source}){2,}|(?<![A-Za-z])${character.source}(?![A-Za-z])`,
    'g',
  );
}

const DAMAGED_UTF8: LegacyEncoding = {
  name: 'UTF-8',
  character: new RegExp(`${UTF8_SEQUENCE.source}|${HIGH_BYTE.source}`, 'g'),
  typical: UTF8_SEQUENCE,
};

/** The earlier one wins a tie. */
const ENCODINGS: LegacyEncoding[] = [
  DAMAGED_UTF8,
  { name: 'Windows-1252', character: HIGH_BYTE, typical: WESTERN },
  {
    name: 'Shift_JIS',
    character: /[\x81-\x9f\xe0-\xfc][\x40-\x7e\x80-\xfc]|[\x80-\xff]/g,
    typical: ideographs(/[\x81-\x83\x87-\x9f][\x40-\x7e\x80-\xfc]/),
  },
  {
    name: 'EUC-JP',
    character: DOUBLE_BYTE,
    typical: ideographs(/[\xa1\xa3-\xa5\xb0-\xd7][\xa1-\xfe]/),
    sign: /(?:[\xa4\xa5][\xa1-\xf6]){2}/,
  },
  {
    name: 'EUC-KR',
    character: DOUBLE_BYTE,
    typical: ideographs(/[\xa1\xb0-\xc8][\xa1-\xfe]/),
    sign: /(?:[\xb0-\xc8][\xa1-\xfe]){2} [\xb0-\xc8]/,
  },
  {
    name: 'GBK',
    character: DOUBLE_BYTE,
    typical: ideographs(/(?:[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]|[\x81-\xa0][\x40-\x7e\x80-\xfe])/),
  },
  {
    name: 'Big5',
    character: DOUBLE_BYTE,
    typical: ideographs(/[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]/),
  },
  {
    name: 'Windows-1251',
    character: HIGH_BYTE,
    typical: /(?<![\x80-\xffA-Za-z])[\xc0-\xff][\xb8\xe0-\xff]+(?![\x80-\xffA-Za-z])/g,
  },
];

export interface Codec {
  name: string;
  decode(bytes: Buffer): string;
  /** Calls `reject` with a character that the encoding cannot hold. */
  encode(text: string, reject: (character: string) => never): Buffer;
}

/** The likeliest encoding of bytes that are not valid UTF-8. Whichever it is, encoding what it decoded gives the same bytes. */
export function guessLegacyCodec(bytes: Buffer): Codec {
  const start = Math.max(0, bytes.findIndex((byte) => byte >= 0x80) - 1);
  const sample = bytes.toString('latin1', start, start + SAMPLE_BYTES);
  const scores = ENCODINGS.map((encoding) => plausibility(encoding, sample));
  return codecFor(ENCODINGS[scores.indexOf(Math.max(...scores))] ?? DAMAGED_UTF8);
}

export function damagedUtf8Codec(): Codec {
  return codecFor(DAMAGED_UTF8);
}

function plausibility(encoding: LegacyEncoding, sample: string): number {
  if (encoding.sign && !encoding.sign.test(sample)) return -Infinity;
  const typicalBytes = sample.match(encoding.typical)?.join('').match(HIGH_BYTE)?.length ?? 0;
  return typicalBytes - (decodeBinary(encoding, sample).match(STRAY)?.length ?? 0);
}

function codecFor(encoding: LegacyEncoding): Codec {
  const { name } = encoding;
  return {
    name,
    decode: (bytes) => decodeBinary(encoding, bytes.toString('latin1')),
    encode: (text, reject) => {
      const encodeOne = remembered(
        (character) => encodeCharacter(name, character) ?? reject(character),
      );
      return Buffer.from(text.replace(/\P{ASCII}/gu, encodeOne), 'latin1');
    },
  };
}

function decodeBinary({ name, character }: LegacyEncoding, binary: string): string {
  return binary.replace(
    character,
    remembered((unit) => {
      const decoded = iconv.decode(Buffer.from(unit, 'latin1'), name, { stripBOM: false });
      if (/^[^\p{ASCII}\ufffd]$/u.test(decoded) && encodeCharacter(name, decoded) === unit)
        return decoded;
      return [...unit]
        .map((byte) => String.fromCharCode(STRAY_BYTES + byte.charCodeAt(0)))
        .join('');
    }),
  );
}

function encodeCharacter(name: string, character: string): string | undefined {
  if (character.search(STRAY) === 0)
    return String.fromCharCode(character.charCodeAt(0) - STRAY_BYTES);
  const bytes = iconv.encode(character, name);
  return character !== '\ufffd' && iconv.decode(bytes, name, { stripBOM: false }) === character
    ? bytes.toString('latin1')
    : undefined;
}

function remembered(convert: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    const converted = known.get(text) ?? convert(text);
    known.set(text, converted);
    return converted;
  };
}
