// Reads the plain part of POSIX shell syntax: simple commands joined by operators. It expands
// nothing.

export interface ShellWord {
  /** Without its quotes and escapes. Expansions stay as they were written. */
  text: string;
  /** Where it stands in the command, quotes included. */
  start: number;
  end: number;
  /**
   * It holds a variable, a substitution, a tilde or a brace list, so the program may be given
   * something else than `text`.
   */
  expands: boolean;
  /** It holds an unquoted `*`, `?` or `[`. */
  glob: boolean;
}

export type ShellOperator = '&&' | '||' | ';' | '|' | '&' | '\n';

/** One simple command. */
export interface ShellSegment {
  /** The leading `NAME=value` words. */
  assignments: ShellWord[];
  /** The program and its arguments. */
  words: ShellWord[];
  /** `2>&1` has the operator `2>&` and the target `1`. */
  redirections: { operator: string; target: ShellWord }[];
  /** What follows it. */
  operator?: ShellOperator;
}

interface Piece {
  text: string;
  end: number;
  expands?: boolean;
}

const OPERATORS: ShellOperator[] = ['&&', '||', ';', '|', '&', '\n'];
const KEYWORDS = new Set(
  '! { } [[ case do done elif else esac fi for function if select then until while'.split(' '),
);
const WORD_ENDS = ' \t\n;&|<>()';
const REDIRECTION = /\d?(?:>>|>&|<&|>\||<>|>|<)/y;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const NEEDS_NO_QUOTES = /^[\w@%+:,./-]+$/;
const GLOB_SIGN = /[*?[]/;
const HOME_TILDE = /(^|[=:])~/;
const LIST_OR_RANGE = /,|\.\./;
const CONTINUED_LINE = '\\\n';
const ESCAPABLE_IN_DOUBLE_QUOTES = '$`"\\\n';
const SUBSTITUTION_OPENERS = ['`', '$(', '${'];
const NEED_A_RIGHT_SIDE: ShellOperator[] = ['&&', '||', '|'];
const CLOSERS: Record<string, string> = { '(': ')', '{': '}', '`': '`', '"': '"', "'": "'" };

/**
 * Undefined for a syntax error and for what is not plain: subshells, groups, loops, conditions and
 * here-documents.
 */
export function splitCommand(command: string): ShellSegment[] | undefined {
  if (command.includes('\0')) return undefined;
  const segments: ShellSegment[] = [];
  let segment = emptySegment();
  let at = skipBlanks(command, 0);
  while (at < command.length) {
    const operator = OPERATORS.find((candidate) => command.startsWith(candidate, at));
    if (!operator) {
      const end = readInto(segment, command, at);
      if (end === undefined) return undefined;
      at = skipBlanks(command, end);
      continue;
    }
    if (!isEmpty(segment)) {
      segments.push({ ...segment, operator });
      segment = emptySegment();
    } else if (operator !== '\n') {
      return undefined;
    }
    at = skipBlanks(command, at + operator.length);
  }
  if (!isEmpty(segment)) return [...segments, segment];
  const lastOperator = segments.at(-1)?.operator;
  if (lastOperator && NEED_A_RIGHT_SIDE.includes(lastOperator)) return undefined;
  return segments;
}

/** The text as one word of a POSIX shell. */
export function quoteWord(text: string): string {
  if (NEEDS_NO_QUOTES.test(text) && !KEYWORDS.has(text)) return text;
  const escaped = text.replaceAll("'", "'\\''");
  return `'${escaped}'`;
}

function emptySegment(): ShellSegment {
  return { assignments: [], words: [], redirections: [] };
}

function isEmpty({ assignments, words, redirections }: ShellSegment): boolean {
  return assignments.length + words.length + redirections.length === 0;
}

/** Skips spaces, continued lines and a comment. */
function skipBlanks(command: string, from: number): number {
  let at = from;
  for (;;) {
    if (command[at] === ' ' || command[at] === '\t') at++;
    else if (command.startsWith(CONTINUED_LINE, at)) at += CONTINUED_LINE.length;
    else break;
  }
  if (command[at] !== '#') return at;
  const lineEnd = command.indexOf('\n', at);
  return lineEnd < 0 ? command.length : lineEnd;
}

/** Adds the word or redirection at that place to the segment, and returns where it ends. */
function readInto(segment: ShellSegment, command: string, at: number): number | undefined {
  REDIRECTION.lastIndex = at;
  const operator = REDIRECTION.exec(command)?.[0];
  const wordStart = operator ? skipBlanks(command, at + operator.length) : at;
  const word = readWord(command, wordStart);
  if (!word) return undefined;
  const written = command.slice(word.start, word.end).replaceAll(CONTINUED_LINE, '');
  if (operator) segment.redirections.push({ operator, target: word });
  else if (segment.words.length === 0 && ASSIGNMENT.test(written)) segment.assignments.push(word);
  else if (isEmpty(segment) && KEYWORDS.has(written)) return undefined;
  else segment.words.push(word);
  return word.end;
}

function readWord(command: string, start: number): ShellWord | undefined {
  const word: ShellWord = { text: '', start, end: start, expands: false, glob: false };
  let unquoted = '';
  while (word.end < command.length && !WORD_ENDS.includes(command.charAt(word.end))) {
    const piece = readPiece(command, word.end);
    if (!piece) return undefined;
    const isBareCharacter = piece.end === word.end + 1;
    if (isBareCharacter) unquoted += piece.text;
    word.text += piece.text;
    word.expands ||= piece.expands === true;
    word.end = piece.end;
  }
  word.glob = GLOB_SIGN.test(unquoted);
  word.expands ||= HOME_TILDE.test(unquoted) || hasBraceList(unquoted);
  return word.end > start ? word : undefined;
}

/** Where sh is bash, it expands `{a,b}` and `{1..3}`; `HEAD@{1}` stays. */
function hasBraceList(unquoted: string): boolean {
  const open = unquoted.indexOf('{');
  const close = unquoted.lastIndexOf('}');
  return open >= 0 && LIST_OR_RANGE.test(unquoted.slice(open, close + 1));
}

function readPiece(command: string, at: number): Piece | undefined {
  if (command[at] === '"') return readDoubleQuoted(command, at);
  if (command[at] !== "'") return readCharacter(command, at);
  const close = command.indexOf("'", at + 1);
  return close < 0 ? undefined : { text: command.slice(at + 1, close), end: close + 1 };
}

function readDoubleQuoted(command: string, open: number): Piece | undefined {
  const quoted = { text: '', end: open + 1, expands: false };
  while (command[quoted.end] !== '"') {
    const next = command.charAt(quoted.end + 1);
    const keepsBackslash =
      command[quoted.end] === '\\' && !ESCAPABLE_IN_DOUBLE_QUOTES.includes(next);
    const piece = keepsBackslash
      ? { text: '\\', end: quoted.end + 1 }
      : readCharacter(command, quoted.end);
    if (!piece) return undefined;
    quoted.text += piece.text;
    quoted.expands ||= piece.expands === true;
    quoted.end = piece.end;
  }
  return { ...quoted, end: quoted.end + 1 };
}

/** One character, one escape or one substitution. */
function readCharacter(command: string, at: number): Piece | undefined {
  const character = command[at];
  if (character === undefined) return undefined;
  if (character === '\\') return readEscape(command, at);
  if (SUBSTITUTION_OPENERS.some((opener) => command.startsWith(opener, at))) {
    const end = substitutionEnd(command, at);
    if (end === undefined) return undefined;
    return { text: command.slice(at, end), end, expands: true };
  }
  return { text: character, end: at + 1, expands: character === '$' };
}

function readEscape(command: string, backslash: number): Piece | undefined {
  const escaped = command[backslash + 1];
  if (escaped === undefined) return undefined;
  return { text: escaped === '\n' ? '' : escaped, end: backslash + 2 };
}

function substitutionEnd(command: string, start: number): number | undefined {
  const awaited: string[] = [];
  const opener = command[start] === '$' ? start + 1 : start;
  for (let at = opener; at < command.length; at++) {
    const character = command.charAt(at);
    const innermost = awaited.at(-1);
    const closer = CLOSERS[character];
    const isQuoted = innermost === '"' || innermost === "'" || innermost === '`';
    if (character === innermost) awaited.pop();
    else if (character === '\\' && innermost !== "'") at++;
    else if (closer && !isQuoted) awaited.push(closer);
    if (awaited.length === 0) return at + 1;
  }
  return undefined;
}
