import { spliced, withoutBlankLines, type MixedFormat, type Splice } from './format';

/** The place of the docstring of a module, class or function: whole lines, and empty where there is none. */
interface Docstring {
  start: number;
  end: number;
  text: string;
  /** The indentation of the body. */
  indent: string;
  /** Nothing else is in the body, so it cannot simply go. */
  alone: boolean;
}

interface Line {
  start: number;
  end: number;
  indent: string;
  code: string;
}

const TOKEN =
  /"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?|#.*|\\\r?\n|[()[\]{}\n]/g;
const EXAMPLE = /^[ \t]*(?:[rRuU]?["']{3})?>>> /m;

/** Logical lines, without the blank ones and the comments. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth += 1;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (token === '\n' && depth === 0) {
      const raw = text.slice(start, index);
      const code = raw.trim();
      if (code !== '' && !code.startsWith('#'))
        lines.push({
          start,
          end: Math.min(index + 1, text.length),
          indent: /^[ \t]*/.exec(raw)?.[0] ?? '',
          code,
        });
      start = index + 1;
    }
  }
  return lines;
}

/** By the dotted name of the owner; a name that repeats (a property's setter, an overload) is numbered. */
function docstringsOf(text: string): Map<string, Docstring> {
  const lines = linesOf(text);
  const found = new Map<string, Docstring>();
  const seen = new Map<string, number>();
  const note = (owner: string, at: number, line: Line): void => {
    const end =
      /^[rRuU]?["']/.test(line.code) && /["']\s*(#[^\n]*)?$/.test(line.code.slice(-200))
        ? line.end
        : line.start;
    const alone = owner !== '' && lines[at + 1]?.indent !== line.indent;
    seen.set(owner, (seen.get(owner) ?? 0) + 1);
    found.set(`${owner}#${seen.get(owner)}`, {
      start: line.start,
      end,
      text: text.slice(line.start, end),
      indent: line.indent,
      alone,
    });
  };
  if (lines[0]) note('', 0, lines[0]);
  let scopes: { name: string; depth: number }[] = [];
  lines.forEach(({ indent, code }, at) => {
    scopes = scopes.filter(({ depth }) => depth < indent.length);
    const name = /^(?:async\s+def|def|class)\s+([^\s(:[]+)/.exec(code)?.[1];
    const body = lines[at + 1];
    if (name === undefined || !body || body.indent.length <= indent.length) return;
    scopes.push({ name, depth: indent.length });
    note(scopes.map((scope) => scope.name).join('.'), at + 1, body);
  });
  return found;
}

function join(sourceFrom: string, testsFrom: string): string {
  const carried = docstringsOf(testsFrom);
  const splices = [...docstringsOf(sourceFrom)].flatMap(
    ([owner, { start, end, text, indent, alone }]): Splice[] => {
      const other = carried.get(owner)?.text ?? '';
      if (other === text || !(EXAMPLE.test(text) || EXAMPLE.test(other))) return [];
      if (other === '') return [{ start, end, text: alone ? `${indent}pass\n` : '' }];
      return [
        { start, end, text: `${indent}${other.trimStart()}${other.endsWith('\n') ? '' : '\n'}` },
      ];
    },
  );
  return spliced(sourceFrom, splices);
}

/** A docstring with examples is a test as a whole. */
export const pythonDoctests: MixedFormat = {
  matches: (path) => path.endsWith('.py'),
  holdsTests: (text) => EXAMPLE.test(text),
  sides(text) {
    const tests = [...docstringsOf(text)].filter(([, docstring]) => EXAMPLE.test(docstring.text));
    return {
      source: withoutBlankLines(join(text, '')),
      tests: tests
        .map(([owner, docstring]) => owner + withoutBlankLines(docstring.text))
        .join('\n'),
    };
  },
  join,
};
