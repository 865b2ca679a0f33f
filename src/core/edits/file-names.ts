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

export const NO_FILE = '/dev/null';

/** The name in a diff's header, without git's quoting or a timestamp. */
export function headerName(text: string): string {
  const name = text.trim().slice(0, LONGEST_NAME);
  const quoted = /^"((?:[^"\\]|\\.)*)"/.exec(name)?.[1];
  if (quoted !== undefined) return unescaped(quoted);
  const bare = (name.split(/\t| \d{4}-\d\d-\d\d[ T]/)[0] ?? '').trim();
  return /^(?:[ab]?\/)?dev\/null$/.test(bare) ? NO_FILE : bare;
}

export function withoutSide(name: string): string {
  return name.replace(/^[ab]\//, '');
}

/** The file that a line above a block names, such as "**src/a.ts**" or "### File: `a.py`". Undefined for prose. */
export function nameInLine(line: string): string | undefined {
  if (line.length > LONGEST_NAME || /^\W*\p{L}+\**:\**\s*$/u.test(line)) return undefined;
  const name = line
    .trim()
    .replace(/^(?:#+ |\/\/ )/, '')
    .replace(/\*\*|`/g, '')
    .replace(/^(?:file|path|filename): /i, '')
    .replace(/:$/, '')
    .trim();
  if (/[<>|"]|[.,;!?]$/.test(name) || !/[\p{L}\p{N}]/u.test(name)) return undefined;
  const isPathWithSpaces = /^[^\s/]+\/.*\.\w+$/.test(name) || /^\S+ \S+\.\w+$/.test(line);
  return !name.includes(' ') || isPathWithSpaces ? name : undefined;
}

/** The one word of a sentence that looks like a file's name, as in "Then, in `src/a.ts`:". */
export function nameInSentence(line: string): string | undefined {
  const words = line
    .slice(0, LONGEST_NAME)
    .split(/[\s`*"',:]+/)
    .map((word) => word.replace(/\.$/, ''));
  const [name, ...others] = words.filter((word) => /^\w[\w./-]*\.[a-z]\w*$/.test(word));
  return others.length === 0 ? name : undefined;
}

/** Git writes each byte outside ASCII as an octal escape. */
function unescaped(quoted: string): string {
  const binary = Buffer.from(quoted)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(binary, 'latin1').toString();
}
