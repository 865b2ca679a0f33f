const NAME = String.raw`[A-Za-z_$][\w$]*`;
const NAMES = new RegExp(NAME, 'g');
const BINDING = String.raw`(${NAME}|\{[^{}]{0,2000}\})(?:\s*:[^=;\n]{1,100})?\s*=\s*`;
const IMPORT = /\bimport\s([^'"();]{1,2000})\sfrom\s*['"]/g;
const REQUIRE = new RegExp(
  String.raw`(?<![\w$.])${BINDING}\(?(?:await\s+)?(?:[\w$.]{0,40}\()?(?:require|import|proxyquire|[\w$]{1,20}\.(?:require|import)Actual)\(`,
  'g',
);
const ALIAS = new RegExp(
  String.raw`(?<![\w$.])${BINDING}(${NAME})[\w$.]{0,200}\s*(?:as any)?[;,\n]`,
  'g',
);
const INSTANCE = new RegExp(
  String.raw`(?<![\w$.])(${NAME})\s*=\s*(?:await\s+)?new\s+(${NAME})`,
  'g',
);
/** Stands for `require('...')` in the middle of a statement. */
const INLINE_MODULE = '$module';
const LONGEST_FILE = 1_000_000;
const STATEMENT_LINES = 12;
const LONGEST_LINE = 500;

/** A light reading of a test file: enough to tell which names come from the code under test, and what a failing statement says. */
export class TestSource {
  private readonly lines: string[];
  private readonly text: string;
  private readonly imported = new Set([INLINE_MODULE]);
  private readonly instances = new Set<string>();

  constructor(whole: string) {
    this.lines = whole.split('\n').map((line) => line.slice(0, LONGEST_LINE));
    const text = this.lines
      .join('\n')
      .slice(0, LONGEST_FILE)
      .replace(/[ \t]+/g, ' ')
      .replace(/\s*\n\s*/g, '\n');
    this.text = text;
    const bind = (names = ''): void =>
      names.match(NAMES)?.forEach((name) => this.imported.add(name));
    for (const [, names] of [...text.matchAll(IMPORT), ...text.matchAll(REQUIRE)]) bind(names);
    for (const [, names, from = ''] of text.matchAll(ALIAS))
      if (this.imported.has(from)) bind(names);
    for (const [, name = '', type = ''] of text.matchAll(INSTANCE))
      if (this.imported.has(type)) this.instances.add(name);
  }

  /** A module, or something that a module exports. */
  isImported(name: string): boolean {
    return this.imported.has(name);
  }

  /** Made with `new` from an imported class. */
  isInstance(name: string): boolean {
    return this.instances.has(name);
  }

  callsMethod(name: string): boolean {
    return this.text.includes(`.${name}(`);
  }

  /** The statement at that line and the `if` that guards it, on one line and without TypeScript's casts. */
  siteAt(line: number): string {
    let first = line - 1;
    while (first > 0 && line - first < STATEMENT_LINES && /^\s*[.)]/.test(this.lines[first] ?? ''))
      first--;
    if (first < line - 1)
      while (
        first > 0 &&
        line - first < STATEMENT_LINES &&
        depthOf(this.lines.slice(first, line).join('')) < 0
      )
        first--;
    if (/^\s*if \(.*[{)]$/.test(this.lines[first - 1] ?? '')) first--;
    let end = line;
    while (
      end - line < STATEMENT_LINES &&
      (depthOf(this.lines.slice(first, end).join('')) > 0 || /^\s*\./.test(this.lines[end] ?? ''))
    )
      end++;
    const statement = this.lines
      .slice(Math.max(first, 0), end)
      .map((text) => text.trim())
      .join(' ');
    const withModules = statement.replace(
      /require\(['"][^'"]*['"]\)|\(await import\(['"][^'"]*['"]\)\)/g,
      () => INLINE_MODULE,
    );
    return withModules
      .replace(/\(([\w$.]+) as \w+\)/g, '$1')
      .replaceAll(' .', '.')
      .replaceAll('!.', '.');
  }
}

function depthOf(code: string): number {
  return code.split('(').length - code.split(')').length;
}
