const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const REST = String.raw`\n|\w+|\\.|[-+*%=<>!&|^~?:.]+|\S`;
/** A lone slash may open a regular expression, in which spaces count, so it takes the rest of its line. */
const C_LIKE = new RegExp(
  String.raw`/\*[^]*?\*/|/[^\n]*|"""[^]*?"""|${STRING}|${'`(?:\\\\[^]|[^`\\\\])*`'}|${REST}`,
  'g',
);
/** Indentation is a token here. */
const PYTHON = new RegExp(
  String.raw`#[^\n]*|"""[^]*?"""|'''[^]*?'''|${STRING}|(?<=^|\n)[ \t]+(?=[^\s#])|${REST}`,
  'g',
);

const LANGUAGES: { files: RegExp; tokens: RegExp; comment: RegExp }[] = [
  {
    files: /\.([cm]?[jt]s|go|rs|java|kt|scala|c|cc|cpp|h|hpp|cs|swift)$/,
    tokens: C_LIKE,
    comment: /^\/[/*]/,
  },
  { files: /\.pyi?$/, tokens: PYTHON, comment: /^#/ },
];

/** Comments that a compiler or a test runner reads. */
const DIRECTIVE = /^#!|coding[:=]|^\/\/(go:|export |\s*\+build)|#cgo|@ts-|@jsx|<reference|@flow/;

/** True only if the two texts surely differ in nothing but comments and spacing. Where that is unclear, a test run decides. */
export function isCosmetic(path: string, one: string, other: string): boolean {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language) return false;
  const code = (text: string): string =>
    (text.replaceAll('\r\n', '\n').match(language.tokens) ?? [])
      .filter((token) => !language.comment.test(token) || DIRECTIVE.test(token))
      .filter((token, index, tokens) => token !== '\n' || (index > 0 && tokens[index - 1] !== '\n'))
      .join('\0')
      .replace(/\0\n$/, '');
  return code(one) === code(other);
}
