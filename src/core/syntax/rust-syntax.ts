/** An item, field or statement of a Rust file. */
export interface RustItem {
  /** Its kind and name, such as `fn clamp`; for what has no name, its first words. */
  key: string;
  /** Where its comments and attributes start. */
  start: number;
  /** Where its own code starts. */
  codeStart: number;
  end: number;
  /** Its attributes, without white space. */
  attributes: string;
  /** What its first pair of braces holds. */
  body?: RustBlock;
}

export interface RustBlock {
  start: number;
  end: number;
  items: RustItem[];
}

const LEXEME = /\/\/.*|\/\*|\b[bc]?r(#*)"|"|'(?:\\(?:u\{\w*\}|x\w\w|.)|[^\\'\n])'/gu;
const NAMED =
  /^(?:pub\s*(?:\([^)]*\)\s*)?)?(?:(?:default|const|async|unsafe|extern(?:\s*"[^"]*")?)\s+)*?(fn|mod|struct|enum|union|trait|type|const(?!\s+(?:fn|unsafe|async|extern)\b)|static|macro_rules!)\s+(?:mut\s+)?([\w#]+)/;
const ENDS_AT_SEMICOLON = /^(?:type|const|static|let|(?:pub\S*\s+)?use)\b/;
const MAX_DEPTH = 24;

/** The same text with comments, and the insides of literals, blanked, so that brackets can be counted. */
export function masked(text: string): string {
  const lexeme = new RegExp(LEXEME);
  let result = '';
  for (let match = lexeme.exec(text); match; match = lexeme.exec(text)) {
    const end = endOfLexeme(text, match);
    const blank = text.slice(match.index, end).replace(/[^\n]/g, ' ');
    result +=
      text.slice(result.length, match.index) +
      (match[0].startsWith('/') || blank.length < 2 ? blank : `"${blank.slice(2)}"`);
    lexeme.lastIndex = end;
  }
  return result + text.slice(result.length);
}

function endOfLexeme(text: string, { 0: token, 1: hashes, index }: RegExpExecArray): number {
  const from = index + token.length;
  if (hashes !== undefined) {
    const close = text.indexOf(`"${hashes}`, from);
    return close === -1 ? text.length : close + 1 + hashes.length;
  }
  if (token !== '"' && token !== '/*') return from;
  const marks = token === '"' ? /\\[^]|"/g : /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '/*') depth += 1;
    else if (!mark[0].startsWith('\\') && --depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/** The outline of a file. It is found by brackets alone, so code that does not compile has one too. */
export function parseRust(text: string): RustBlock {
  const code = masked(text);
  const closers = matchBrackets(code);
  const past = (open: number, limit: number): number =>
    Math.min((closers.get(open) ?? limit) + 1, limit);
  const skipSpace = (from: number, limit: number): number => {
    let at = from;
    while (at < limit && /\s/.test(code.charAt(at))) at += 1;
    return at;
  };

  function block(start: number, end: number, depth: number): RustBlock {
    const items: RustItem[] = [];
    for (let at = start; depth < MAX_DEPTH && skipSpace(at, end) < end;) {
      const next = item(at, end, depth);
      items.push(next);
      at = next.end;
    }
    return { start, end, items };
  }

  function item(start: number, limit: number, depth: number): RustItem {
    let codeStart = skipSpace(start, limit);
    if (code.startsWith('#![', codeStart)) {
      return { key: '#!', start, codeStart, end: past(codeStart + 2, limit), attributes: '' };
    }
    while (codeStart < limit && code.startsWith('#[', codeStart))
      codeStart = skipSpace(past(codeStart + 1, limit), limit);
    const opening = code.slice(codeStart, Math.min(codeStart + 300, limit));
    const named = NAMED.exec(opening);
    const key = named
      ? `${named[1]} ${named[2]}`
      : (/^[^{;=]*/.exec(opening)?.[0] ?? '').replace(/\s+/g, ' ').trim();
    const { end, brace } = extent(codeStart, limit, {
      braceEnds: !ENDS_AT_SEMICOLON.test(key),
      commaEnds: !named && !/^(unsafe )?impl\b|^let\b/.test(key),
    });
    const attributes = code.slice(start, codeStart).replace(/\s/g, '');
    return {
      key,
      start,
      codeStart,
      end,
      attributes,
      body:
        brace === undefined
          ? undefined
          : block(brace + 1, Math.min(closers.get(brace) ?? limit, limit), depth + 1),
    };
  }

  function extent(
    from: number,
    limit: number,
    { braceEnds, commaEnds }: { braceEnds: boolean; commaEnds: boolean },
  ): { end: number; brace?: number } {
    let brace: number | undefined;
    let angles = 0;
    for (let at = from; at < limit;) {
      const char = code.charAt(at);
      if (char === ';' || (char === ',' && commaEnds && angles === 0))
        return { end: at + 1, brace };
      if (char === '<' && /[\w:]/.test(code.charAt(at - 1))) angles += 1;
      if (char === '>' && angles > 0 && !/[-=]/.test(code.charAt(at - 1))) angles -= 1;
      if (char === '{') brace ??= at;
      at = '([{'.includes(char) ? past(at, limit) : at + 1;
      if (char !== '{' || !braceEnds) continue;
      const next = skipSpace(at, limit);
      if (!/^(?:[;,.?=]|else\b)/.test(code.slice(next, next + 5))) return { end: at, brace };
    }
    return { end: from + code.slice(from, limit).trimEnd().length, brace };
  }

  return block(0, text.length, 0);
}

function matchBrackets(code: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return closers;
}

/** Compiled only for tests: `#[cfg(test)]`, `#[cfg(all(test, …))]`, `#[test]` and its kin. */
export function isTestItem({ attributes }: RustItem): boolean {
  return /#\[(?:cfg\((?:all\((?:[^()\]]*(?:\([^()]*\))?,)?)?(?:doc)?test[,)]|(?:\w+::)*(?:test|rstest|test_case|quickcheck|bench)[\](])/.test(
    attributes,
  );
}
