import { messageOf, Refusal } from '../../domain/errors';

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  punct: '!-\\/:-@\\[-`\\{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9a-fA-F',
};

/** Ripgrep's word characters are those of every script. */
const WORD = '\\p{L}\\p{M}\\p{Nd}\\p{Pc}';
const OUTSIDE_BRACKETS: Record<string, string> = {
  '\\w': `[${WORD}]`,
  '\\W': `[^${WORD}]`,
  '\\b': `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`,
};
const OTHER_SPELLINGS: Record<string, string> = { '(?P<': '(?<', '\\A': '^', '\\z': '$' };

/**
 * Takes the spellings that ripgrep has and JavaScript lacks: leading flags, named groups, POSIX
 * classes, anchors, escaped punctuation.
 */
export function compilePattern(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([imsu]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replace(/\\.|\(\?P<|\[:(\w+):\]/gs, (token, name?: string) => {
      if (name !== undefined) return POSIX_CLASSES[name] ?? token;
      return /^\\[ !"#%&',\-:;=@_`~]$/.test(token)
        ? `\\x${token.charCodeAt(1).toString(16)}`
        : (OTHER_SPELLINGS[token] ?? token);
    });
  const common = flags.includes('i') ? 'si' : 's';
  try {
    return new RegExp(withUnicodeWords(source), `${common}u`);
  } catch {
    return compileLoosely(source, common);
  }
}

function withUnicodeWords(source: string): string {
  return source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (token) =>
    token.startsWith('[')
      ? token.replace(/\\./gs, (escape) => (escape === '\\w' ? WORD : escape))
      : (OUTSIDE_BRACKETS[token] ?? token),
  );
}

/**
 * Without the Unicode flag a stray brace or bracket is a plain character, which is what its writer
 * meant.
 */
function compileLoosely(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    const next =
      'It is a regular expression: put a backslash before ( ) [ ] { } . * + ? to find them.';
    throw new Refusal(`The pattern is not valid. ${messageOf(error)}`, next);
  }
}
