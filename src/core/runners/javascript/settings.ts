// Reads a runner's configuration in any of its formats. It is never run.
import { posix } from 'node:path';
import { parseYaml } from '../../project';
import { languageOf, parseSource } from '../../syntax';
import { importedPaths, settingValues, stringsIn } from '../../syntax/javascript-settings';
import { parseJson } from '../../util/json';

export interface Settings {
  /** True too if the file cannot be read well enough to tell. */
  mayHave(key: string): boolean;
  /** The text in the values of these keys. Where the file does not parse, all that could be. */
  stringsOf(keys: string[]): string[];
  /** What the file itself imports. */
  imports: string[];
}

const PATH_LIKE = /[\w@./<>-]+/g;
const JSON_EXTENSIONS = ['.json', '.jsonc'];

export async function readSettings(path: string, text: string): Promise<Settings> {
  if (languageOf(path) === 'javascript') return settingsOfCode(path, text);
  const json = parseJson(text);
  if (json !== undefined) return settingsOfData(json);
  // JSON with comments is a JavaScript expression.
  if (JSON_EXTENSIONS.includes(posix.extname(path))) {
    return settingsOfCode('.json.js', `(${text}\n)`);
  }
  const yaml = await parseYaml(text);
  return yaml === undefined ? unreadableSettings(text) : settingsOfData(yaml);
}

export function settingsOfData(data: unknown): Settings {
  const entries = entriesBelow(data);
  return {
    mayHave: (wanted) => entries.some(([key]) => key === wanted),
    stringsOf(keys) {
      const values = entries.filter(([key]) => keys.includes(key)).map(([, value]) => value);
      const nested = entriesBelow(values).map(([, value]) => value);
      return nested.filter((value) => typeof value === 'string');
    },
    imports: [],
  };
}

/** At any depth, and of arrays too. An alias in YAML can make a circle. */
function entriesBelow(data: unknown): [string, unknown][] {
  const entries: [string, unknown][] = [];
  const values = new Set([data]);
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    for (const entry of Object.entries(value)) {
      entries.push(entry);
      values.add(entry[1]);
    }
  }
  return entries;
}

async function settingsOfCode(path: string, text: string): Promise<Settings> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') return unreadableSettings(text);
  const { root } = parsed;
  const unreadable = root.children.filter((statement) => statement.hasError);
  return {
    mayHave: (key) => unreadable.length > 0 || settingValues(root, [key]).length > 0,
    stringsOf: (keys) => [
      ...settingValues(root, keys).flatMap((value) => stringsIn(value, root)),
      ...unreadable.flatMap((statement) => pathLikeWords(statement.text)),
    ],
    imports: importedPaths(root),
  };
}

function unreadableSettings(text: string): Settings {
  return { mayHave: () => true, stringsOf: () => pathLikeWords(text), imports: [] };
}

function pathLikeWords(text: string): string[] {
  return text.match(PATH_LIKE) ?? [];
}
