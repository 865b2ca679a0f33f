import { posix } from 'node:path';
import { compileFunction } from 'node:vm';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { findMistake, isAccepted, languageOf, type SyntaxMistake } from '../syntax';
import { parseJson } from '../util/json';
import { shortened } from '../util/wording';

/** A longer text would make an edit slow. */
const LONGEST_TEXT = 500_000;
const JSON_FILE = /\.(jsonc?|ipynb|webmanifest|geojson|code-workspace)$/;
/** Their readers take comments, whether the file has any yet or not. */
const JSON_WITH_COMMENTS =
  /\.(jsonc|code-workspace)$|(^|\/)([jt]sconfig[^/]*|\.eslintrc\.json|\.?devcontainer\.json|\.vscode\/[^/]+)$/;
const SCRIPT_EXTENSIONS = ['.js', '.cjs'];
const LINE_IN_STACK = /^[^\n]*:(\d+)\n/;

type Finder = (text: string) => SyntaxMistake | undefined | Promise<SyntaxMistake | undefined>;

interface Format {
  name: string;
  findIn: Finder;
}

/** A warning for the model, if the file parsed before its edit and does not now. */
export async function brokenSyntax(
  path: string,
  before: string,
  after: string,
): Promise<string | undefined> {
  const format = formatOf(path, before, after);
  const mistake = await format?.findIn(after);
  if (!format || !mistake || (await format.findIn(before))) return undefined;
  const place = `line ${mistake.line}: ${shortened(mistake.what, 200)}`;
  return `Warning: ${path} is no longer valid ${format.name}, at ${place}. Mend it.`;
}

function formatOf(path: string, before: string, after: string): Format | undefined {
  if (JSON_FILE.test(path)) {
    const isStrict = !JSON_WITH_COMMENTS.test(path) && parseJson(before) !== undefined;
    return { name: 'JSON', findIn: (text) => mistakeInJson(text, isStrict) };
  }
  if (Math.max(before.length, after.length) > LONGEST_TEXT) return undefined;
  const extension = posix.extname(path);
  if (extension === '.yaml' || extension === '.yml') return { name: 'YAML', findIn: mistakeInYaml };
  if (extension === '.toml') return { name: 'TOML', findIn: mistakeInToml };
  if (SCRIPT_EXTENSIONS.includes(extension) && !mistakeForNode(before)) {
    return { name: 'JavaScript', findIn: (text) => mistakeInScript(path, text) };
  }
  return languageOf(path) && { name: 'code', findIn: (text) => findMistake(path, text) };
}

function mistakeInJson(text: string, isStrict: boolean): SyntaxMistake | undefined {
  if (parseJson(text) !== undefined) return undefined;
  let first: SyntaxMistake | undefined;
  visit(
    text,
    {
      onError(code, _offset, _length, line, column) {
        first ??= { line: line + 1, what: `${printParseErrorCode(code)} at column ${column + 1}` };
      },
    },
    { disallowComments: isStrict, allowTrailingComma: !isStrict },
  );
  return first;
}

async function mistakeInYaml(text: string): Promise<SyntaxMistake | undefined> {
  const { LineCounter, parseAllDocuments } = await import('yaml');
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false });
  const [first] = documents.flatMap(({ errors }) => errors);
  return first && { line: lineCounter.linePos(first.pos[0]).line, what: first.message };
}

function mistakeInToml(text: string): SyntaxMistake | undefined {
  try {
    parseToml(text, { integersAsBigInt: 'asNeeded' });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [what = ''] = error.message.split('\n');
    return { line: error.line, what };
  }
}

/** Node is quick and loads nothing. It lacks modules and JSX, so the grammar must agree with it. */
async function mistakeInScript(path: string, text: string): Promise<SyntaxMistake | undefined> {
  const mistake = mistakeForNode(text);
  if (!mistake || (await isAccepted(path, text))) return undefined;
  return mistake;
}

/** The text is compiled, and never run. */
function mistakeForNode(text: string): SyntaxMistake | undefined {
  try {
    compileFunction(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { line: Number(LINE_IN_STACK.exec(error.stack ?? '')?.[1] ?? 1), what: error.message };
  }
}
