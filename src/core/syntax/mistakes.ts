// The grammars reject some valid code, such as syntax that is newer than they are. So an error in a
// tree is a mistake only if it is of a kind that no version of the language accepts.
import type { SyntaxNode } from './node';
import { isAccepted, parseSource } from './parse';

export interface SyntaxMistake {
  /** Counted from 1. */
  line: number;
  what: string;
}

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
  ['${', '}'],
  ['{|', '|}'],
]);
const CLOSING_BRACKETS = new Set(CLOSERS.values());
const QUOTES = [["'"], ['"'], ['`'], ['string_start', 'string_end']];
const NEEDS_OPERAND = new Set(['=', ':=', '+', '-', '&&', '||', '==', '===', '!=', '!==']);
const ENDS_EXPRESSION = new Set([';', ...CLOSING_BRACKETS]);
const PYTHON_HEADERS = new Set(['def', 'class', 'if', 'elif', 'for', 'while', 'with']);

/** Undefined if the source has none, or if that cannot be told. */
export async function findMistake(path: string, text: string): Promise<SyntaxMistake | undefined> {
  if (await isAccepted(path, text)) return undefined;
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed' || parsed.errors.length === 0) return undefined;

  const errors = parsed.errors.filter((error) => !isProse(error));
  const tokens = parsed.root.descendants().filter(isCodeToken);
  return (
    unclosedString(tokens) ??
    unmatchedBracket(tokens) ??
    missingOperand(errors, tokens) ??
    (parsed.language === 'python' ? missingColon(errors) : undefined)
  );
}

/** The grammar stumbles over an ampersand in JSX, and then takes the words after it for code. */
function isProse(node: SyntaxNode | undefined): boolean {
  return node?.type === 'ERROR' && node.text.startsWith('&');
}

function isCodeToken(node: SyntaxNode): boolean {
  const isLeaf = node.children.length === 0;
  return isLeaf && !node.isError && !node.isComment && !isProse(node.parent);
}

function unclosedString(tokens: SyntaxNode[]): SyntaxMistake | undefined {
  for (const types of QUOTES) {
    const quotes = tokens.filter(({ type }) => types.includes(type));
    const stray = quotes.find(({ parent }) => parent?.isError);
    if (stray && quotes.length % 2 === 1) {
      return { line: stray.startLine, what: 'a string is not closed' };
    }
  }
  return undefined;
}

function unmatchedBracket(tokens: SyntaxNode[]): SyntaxMistake | undefined {
  const open: SyntaxNode[] = [];
  for (const token of tokens) {
    if (CLOSERS.has(token.type)) open.push(token);
    if (!CLOSING_BRACKETS.has(token.type)) continue;
    const opener = open.pop();
    if (!opener) return { line: token.startLine, what: `"${token.type}" closes nothing` };
    if (CLOSERS.get(opener.type) !== token.type) {
      const what = `"${token.type}" does not match the "${opener.type}" of line ${opener.startLine}`;
      return { line: token.startLine, what };
    }
  }
  const unclosed = open.at(-1);
  if (!unclosed) return undefined;
  return { line: unclosed.startLine, what: `"${unclosed.type}", or one inside it, is not closed` };
}

function missingOperand(errors: SyntaxNode[], tokens: SyntaxNode[]): SyntaxMistake | undefined {
  const linesWithErrors = new Set(errors.map(({ endLine }) => endLine));
  const operator = tokens.find(({ type, startLine }, index) => {
    const nextType = tokens[index + 1]?.type ?? ';';
    const isRejected = linesWithErrors.has(startLine);
    return isRejected && NEEDS_OPERAND.has(type) && ENDS_EXPRESSION.has(nextType);
  });
  return operator && { line: operator.startLine, what: `nothing follows "${operator.type}"` };
}

function missingColon(errors: SyntaxNode[]): SyntaxMistake | undefined {
  for (const error of errors) {
    const keyword = error.children[0]?.type ?? '';
    const [header = ''] = error.text.split('\n');
    const spansLines = error.endLine > error.startLine;
    const hasColon = error.children.some(({ type }) => type === ':') || header.endsWith(':');
    if (PYTHON_HEADERS.has(keyword) && spansLines && !hasColon) {
      return { line: error.startLine, what: `"${keyword}" lacks its colon` };
    }
  }
  return undefined;
}
