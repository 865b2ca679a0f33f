// A model's Markdown becomes elements, never an HTML string, so nothing in it can be markup.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChild, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Verbatim } from './text';

const WEB_ADDRESS = /^https?:\/\//i;
const NESTING_MARKS = /[*_>]/g;
const DEEPEST_NESTING = 12;
/** Pairing marks takes quadratic time, and a stuck model can repeat them by the thousand. */
const MOST_MARKS = 1000;

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(
    () => <div class="markdown">{parsed(text, lexBlocks) ?? <p class="plain">{text}</p>}</div>,
    [text],
  );
}

/** For a line or a button: emphasis and code, with no blocks and no links. */
export function InlineMarkdown({ text }: { text: string }): VNode {
  return useMemo(() => <span>{parsed(text, lexLine) ?? text}</span>, [text]);
}

function lexBlocks(text: string): Token[] {
  return Lexer.lex(text, { gfm: true, breaks: true });
}

function lexLine(text: string): Token[] {
  return Lexer.lexInline(text, { gfm: true }).map(unlinked);
}

function unlinked(token: Token): Token {
  if (!('tokens' in token) || !token.tokens) return token;
  const type = token.type === 'link' ? 'text' : token.type;
  return { ...token, type, tokens: token.tokens.map(unlinked) };
}

function parsed(text: string, lex: (text: string) => Token[]): ComponentChild[] | undefined {
  const marks = text.match(NESTING_MARKS) ?? [];
  if (marks.length > MOST_MARKS) return undefined;
  try {
    return drawAll(lex(text), 0);
  } catch {
    return undefined;
  }
}

function drawAll(tokens: Token[], depth: number): ComponentChild[] {
  return tokens.map((token) =>
    depth > DEEPEST_NESTING
      ? token.raw
      : draw(token as MarkedToken, (inner) => drawAll(inner, depth + 1)),
  );
}

type DrawInner = (tokens: Token[]) => ComponentChild[];

function draw(token: MarkedToken, inner: DrawInner): ComponentChild {
  switch (token.type) {
    case 'space':
      return null;
    case 'paragraph':
      return <p>{inner(token.tokens)}</p>;
    case 'heading':
      return (
        <p>
          <strong>{inner(token.tokens)}</strong>
        </p>
      );
    case 'blockquote':
      return <blockquote>{inner(token.tokens)}</blockquote>;
    case 'list': {
      const items = token.items.map((item) => <li>{inner(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return drawTable(token, inner);
    case 'code':
      return <Verbatim text={token.text} label="Code" />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'strong':
      return <strong>{inner(token.tokens)}</strong>;
    case 'em':
      return <em>{inner(token.tokens)}</em>;
    case 'del':
      return <del>{inner(token.tokens)}</del>;
    case 'link':
      return WEB_ADDRESS.test(token.href) ? (
        <a href={token.href} title={token.href}>
          {inner(token.tokens)}
        </a>
      ) : (
        inner(token.tokens)
      );
    case 'text':
      return token.tokens ? inner(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'html':
      return token.block ? <p class="plain">{token.raw.trim()}</p> : token.raw;
    default:
      return token.raw;
  }
}

function drawTable({ header, rows }: Tokens.Table, inner: DrawInner): VNode {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell) => (
            <th>{inner(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((cell) => (
              <td>{inner(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
