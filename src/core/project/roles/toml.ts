/** One header, entry or comment of a TOML or INI file, with its text as written. */
export interface Statement {
  kind: 'header' | 'entry' | 'other';
  /** The table that it stands in or opens, dotted and without quotes. */
  table: string;
  /** The table and, for an entry, its key. */
  path: string;
  text: string;
}

const TOKEN =
  /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[[\]{}\n]/g;

/** Enough of TOML to move statements about without rewriting them; values are left as text. */
export function tomlStatements(text: string): Statement[] {
  const pieces: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth += 1;
    else if (token === ']' || token === '}') depth -= 1;
    else if (token === '\n' && depth <= 0) {
      pieces.push(text.slice(start, index + 1));
      start = index + 1;
      depth = 0;
    }
  }
  return classified([...pieces, text.slice(start)]);
}

/** An indented line continues the entry above it. */
export function iniStatements(text: string): Statement[] {
  return classified(text.split(/(?<=\n)(?![ \t])/));
}

/** The text after an entry's equals sign. */
export function valueOf({ text }: Statement): string {
  return text.slice(text.indexOf('=') + 1).trim();
}

/** The strings in a value, in order. */
export function stringsIn(value: string): string[] {
  return [...value.matchAll(TOKEN)]
    .map(([token]) => token)
    .filter((token) => /^["']/.test(token))
    .map((token) => token.slice(1, -1));
}

function classified(pieces: string[]): Statement[] {
  let table = '';
  return pieces
    .filter((text) => text !== '')
    .map((text): Statement => {
      const line = text.trimStart();
      if (line.startsWith('[')) {
        table = dotted(/^\[+([^\]\n]*)/.exec(line)?.[1] ?? '');
        return { kind: 'header', table, path: table, text };
      }
      if (line === '' || /^[#;]/.test(line)) return { kind: 'other', table, path: table, text };
      const key = dotted(line.split('=', 1)[0] ?? '');
      return { kind: 'entry', table, path: table === '' ? key : `${table}.${key}`, text };
    });
}

function dotted(key: string): string {
  return key.replace(/["'\s]/g, '');
}
