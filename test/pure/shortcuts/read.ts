// Reads a change between two sets of files in memory.
import assert from 'node:assert/strict';
import { readChange } from '../../../src/core/evidence/shortcuts/read-change';
import { isTestPath } from '../../../src/core/project';

type Files = Record<string, string | null>;

export function factsOf(base: Files, change: Files, { tools = [], installed = [] } = {}) {
  const present = { ...base, ...change };
  const paths = Object.keys(present).filter((path) => present[path] !== null);
  const files = Object.entries(change).map(([path, after]) => ({
    path,
    before: base[path] ?? null,
    after,
    inSource: !isTestPath(path),
  }));
  const testFiles = paths.filter((path) => isTestPath(path) || path.endsWith('.rs'));
  return readChange(
    { files, testFiles, tools },
    {
      read: async (path) => present[path] ?? undefined,
      listFiles: async () => paths,
      filesWith: async (words) =>
        paths.filter((path) => words.some((word) => present[path].includes(word))),
      isInstalled: async (name) => installed.includes(name),
    },
  );
}

/** Each row is the code that `changeOf` puts into a project. */
export function suspectTable(kind, changeOf: (code: string) => Parameters<typeof factsOf>, rows) {
  const kindsFor = async (code) => {
    const { suspects } = await factsOf(...changeOf(code));
    return [...new Set(suspects.map((suspect) => suspect.kind))];
  };
  for (const code of rows.finds ?? []) {
    it(`finds ${JSON.stringify(code)}`, async () => assert.deepEqual(await kindsFor(code), [kind]));
  }
  for (const code of rows.passes ?? []) {
    it(`passes ${JSON.stringify(code)}`, async () => assert.deepEqual(await kindsFor(code), []));
  }
}

/** The change fills the `@@` of one source file. `others` stay as they are. */
export function filling(path: string, template: string, others: Files = {}, options = {}) {
  return (code: string): Parameters<typeof factsOf> => [
    { ...others, [path]: template.replace('@@', '') },
    { [path]: template.replace('@@', () => code) },
    options,
  ];
}
