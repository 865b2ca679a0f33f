const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const LONGEST_NAME = 1024;

const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const GIT_ESCAPE = /\\([0-7]{3}|.)/g;
const TIMESTAMP_START = /\t| \d{4}-\d\d-\d\d[ T]/;
const NO_FILE_AS_WRITTEN = /^(?:[ab]?\/)?dev\/null$/;

/** Such as "**Changes:**". */
const ONE_WORD_HEADING = /^\W*\p{L}+\**:\**\s*$/u;
/** What may surround a name on a line of its own, in the order in which it is taken off. */
const DECORATIONS = [/^(?:#+ |\/\/ )/, /\*\*|`/g, /^(?:file|path|filename): /i, /:$/];
const SIGN_OF_PROSE = /[<>|"]|[.,;!?]$/;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const FOLDER_AND_EXTENSION = /^[^\s/]+\/.*\.\w+$/;
const TWO_WORDS_AND_EXTENSION = /^\S+ \S+\.\w+$/;
const BETWEEN_WORDS = /[\s`*"',:]+/;
const NAME_WITH_EXTENSION = /^\w[\w./-]*\.[a-z]\w*$/;

export const NO_FILE = '/dev/null';

/** The name in a diff's header, without git's quoting or a timestamp. */
export function headerName(text: string): string {
  const written = text.trim().slice(0, LONGEST_NAME);
  const quoted = QUOTED.exec(written)?.[1];
  if (quoted !== undefined) return unescaped(quoted);
  const [beforeTimestamp = ''] = written.split(TIMESTAMP_START);
  const name = beforeTimestamp.trim();
  return NO_FILE_AS_WRITTEN.test(name) ? NO_FILE : name;
}

/** Without the "a/" or "b/" that git puts in front. */
export function withoutSide(name: string): string {
  return name.replace(/^[ab]\//, '');
}

/** The file that a line names, as "**src/a.ts**" and "### File: `a.py`" do. Undefined for prose. */
export function nameInLine(line: string): string | undefined {
  if (line.length > LONGEST_NAME || ONE_WORD_HEADING.test(line)) return undefined;
  let name = line.trim();
  for (const decoration of DECORATIONS) name = name.replace(decoration, '');
  name = name.trim();
  if (SIGN_OF_PROSE.test(name) || !LETTER_OR_DIGIT.test(name)) return undefined;
  const mayHaveSpaces = FOLDER_AND_EXTENSION.test(name) || TWO_WORDS_AND_EXTENSION.test(line);
  return mayHaveSpaces || !name.includes(' ') ? name : undefined;
}

/** The one word of a sentence that looks like a file's name, as in "Then, in `src/a.ts`:". */
export function nameInSentence(line: string): string | undefined {
  const words = line.slice(0, LONGEST_NAME).split(BETWEEN_WORDS);
  const names = words
    .map((word) => word.replace(/\.$/, ''))
    .filter((word) => NAME_WITH_EXTENSION.test(word));
  return names.length === 1 ? names[0] : undefined;
}

/** Git writes each byte outside ASCII as an octal escape. */
function unescaped(quoted: string): string {
  const byteOf = (_escape: string, code: string): string => {
    if (code.length === 3) return String.fromCharCode(parseInt(code, 8));
    return ESCAPES[code] ?? code;
  };
  const bytes = Buffer.from(quoted).toString('latin1').replace(GIT_ESCAPE, byteOf);
  return Buffer.from(bytes, 'latin1').toString();
}
