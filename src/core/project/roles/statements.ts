// Cuts a TOML or INI file into statements, so that they can be moved as they are written. A blend
// can end up in the user's file when a hunk is undone, so it must keep comments and layout.
import { stringify } from 'smol-toml';
import { parseToml } from '../toml';
import { CannotPart } from './format';

/** A header, an entry, or a comment or blank line. */
export interface Statement {
  kind: 'header' | 'entry' | 'other';
  /** The table that it stands in or opens, dotted and without quotes. */
  table: string;
  /** The table and, for an entry, its key. */
  path: string;
  text: string;
  /** The same for all ways to write it. */
  meaning: string;
}

type Piece = Pick<Statement, 'text' | 'meaning'>;

const AFTER_EACH_LINE = /(?<=\n)/;
const BEFORE_EACH_UNINDENTED_LINE = /(?<=\n)(?![ \t])/;
const AFTER_HEADER_OR_COMMENT = /(?<=^[ \t]*[[#;][^\n]*\n)/m;
const HEADER_NAME = /^\[+([^\]\n]*)/;

/** A statement ends with the first line at which it is valid TOML. */
export function tomlStatements(text: string): Statement[] {
  const pieces: Piece[] = [];
  let pending = '';
  for (const line of text.split(AFTER_EACH_LINE)) {
    pending += line;
    const table = parseToml(pending);
    if (!table) continue;
    pieces.push({ text: pending, meaning: stringify(table) });
    pending = '';
  }
  if (pending !== '') throw new CannotPart('The text is not TOML.');
  return classified(pieces);
}

/** An indented line continues the entry above it. Below a header or a comment, it stands alone. */
export function iniStatements(text: string): Statement[] {
  const pieces = text
    .split(BEFORE_EACH_UNINDENTED_LINE)
    .flatMap((piece) => piece.split(AFTER_HEADER_OR_COMMENT));
  return classified(
    pieces.map((piece) => ({ text: piece, meaning: piece.trim().replaceAll('\r', '') })),
  );
}

function classified(pieces: Piece[]): Statement[] {
  const statements: Statement[] = [];
  let table = '';
  for (const piece of pieces) {
    const line = piece.text.trimStart();
    const header = HEADER_NAME.exec(line);
    if (header) {
      table = dotted(header[1]);
      statements.push({ ...piece, kind: 'header', table, path: table });
    } else if (line === '' || /^[#;]/.test(line)) {
      statements.push({ ...piece, kind: 'other', table, path: table });
    } else {
      const key = dotted(line.split('=', 1)[0]);
      const path = table === '' ? key : `${table}.${key}`;
      statements.push({ ...piece, kind: 'entry', table, path });
    }
  }
  return statements;
}

function dotted(key = ''): string {
  return key.replace(/["'\s]/g, '');
}
