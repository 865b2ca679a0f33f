import { posix } from 'node:path';
import * as z from 'zod';
import { pythonListsNamed } from '../../syntax/python-declarations';
import { parseToml, textsIn } from '../toml';

/** `all` adds what only tests and tools need. Optional extras are in neither. */
type Scope = 'runtime' | 'all';

/** `name[extras] specifier ; marker` */
const REQUIREMENT = /^\s*([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;#\\]*)/i;
const NAME_SEPARATORS = /[-_.]+/g;
const REQUIREMENTS_FILE = /requirements[^/]*(\/[^/]+)?\.(txt|in)$/;
const FOR_DEVELOPMENT = /dev|test|doc|lint/;
const TEST_EXTRA = /^(tests?|testing|dev)\b/;
const INI_SECTION = /^\[([^\]]*)\]/;
/** An indented line continues the entry above it. */
const INI_ENTRY_START = /\n(?=\S)/;
const SETUP_CFG_KEYS: Record<Scope, RegExp> = {
  runtime: /^options\.install_requires$/,
  all: /^options\.(install_requires|tests_require|extras_require\.(test|dev))/,
};

const tableOf = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> =>
  z.record(z.string(), value).catch({});
/** A list of requirements. An entry that includes another group is passed over. */
const list = z.array(z.string().catch('')).catch([]);
/** Requirements by name, as Poetry and Pipenv write them. */
const byName = tableOf(z.unknown()).transform((table) =>
  Object.entries(table).map(([name, value]) => `${name} =${constraintOf(value)}`),
);
const poetrySchema = z.object({
  dependencies: byName,
  'dev-dependencies': byName,
  group: tableOf(z.object({ dependencies: byName })),
});
const pyprojectSchema = z.object({
  project: z
    .object({ dependencies: list, 'optional-dependencies': tableOf(list) })
    .catch({ dependencies: [], 'optional-dependencies': {} }),
  'dependency-groups': tableOf(list),
  tool: tableOf(z.unknown()),
});
/** uv and Rye have one list, and PDM has one for each group. */
const toolSchema = z.object({
  'dev-dependencies': z.union([z.array(z.string()), z.record(z.string(), z.array(z.string()))]),
});
const pipfileSchema = z.object({ packages: byName, 'dev-packages': byName });

/** As PyPI compares names. */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(NAME_SEPARATORS, '-');
}

/** A version specifier by canonical name. Empty for a file that is no Python manifest. */
export async function requirementsIn(
  path: string,
  text: string,
  scope: Scope,
): Promise<Map<string, string>> {
  return specifiersOf(await requirementLines(path, text, scope));
}

/** With those of every extra, and of a file of constraints. Not those for some platforms only. */
export async function everyRequirementIn(path: string, text: string): Promise<Map<string, string>> {
  const lines = /\.(txt|in)$/.test(path)
    ? text.split('\n')
    : [...(await requirementLines(path, text, 'all')), ...extrasOf(text)];
  const requirements = specifiersOf([...new Set(lines)].filter((line) => !line.includes(';')));
  requirements.delete('python');
  return requirements;
}

function extrasOf(pyproject: string): string[] {
  const { project } = pyprojectSchema.parse(parseToml(pyproject) ?? {});
  return Object.values(project['optional-dependencies']).flat();
}

function specifiersOf(lines: string[]): Map<string, string> {
  const requirements = new Map<string, string>();
  for (const line of lines) {
    const [, written, specifier = ''] = REQUIREMENT.exec(line) ?? [];
    if (!written) continue;
    // A package may be listed once for each platform.
    const name = canonicalName(written);
    const earlier = requirements.get(name) ?? '';
    requirements.set(name, earlier + specifier.replace(/\s/g, ''));
  }
  return requirements;
}

async function requirementLines(path: string, text: string, scope: Scope): Promise<string[]> {
  const name = posix.basename(path);
  if (name === 'pyproject.toml') return pyprojectLines(text, scope);
  if (name === 'Pipfile') return pipfileLines(text, scope);
  if (name === 'setup.cfg') return setupCfgLines(text, scope);
  if (name === 'setup.py') return pythonListsNamed('install_requires', text);
  if (!REQUIREMENTS_FILE.test(path)) return [];
  if (scope === 'runtime' && FOR_DEVELOPMENT.test(name)) return [];
  return text.split('\n');
}

function pyprojectLines(text: string, scope: Scope): string[] {
  const {
    project,
    tool,
    'dependency-groups': groups,
  } = pyprojectSchema.parse(parseToml(text) ?? {});
  const poetry = poetrySchema.safeParse(tool.poetry).data;
  const runtime = [...project.dependencies, ...(poetry?.dependencies ?? [])];
  if (scope === 'runtime') return runtime;

  const extras = Object.entries(project['optional-dependencies']);
  return [
    ...runtime,
    ...extras.filter(([extra]) => TEST_EXTRA.test(extra)).flatMap(([, lines]) => lines),
    ...Object.values(groups).flat(),
    ...(poetry?.['dev-dependencies'] ?? []),
    ...Object.values(poetry?.group ?? {}).flatMap((group) => group.dependencies),
    ...Object.values(tool).flatMap(developmentLines),
  ];
}

function developmentLines(toolSettings: unknown): string[] {
  const declared = toolSchema.safeParse(toolSettings).data?.['dev-dependencies'] ?? [];
  return Array.isArray(declared) ? declared : Object.values(declared).flat();
}

function pipfileLines(text: string, scope: Scope): string[] {
  const { packages, 'dev-packages': development } = pipfileSchema.parse(parseToml(text) ?? {});
  return scope === 'runtime' ? packages : [...packages, ...development];
}

/** `"^1"` and `{ version = "^1" }` ask for the same. */
function constraintOf(value: unknown): string {
  return textsIn(value)
    .filter((text) => text !== 'version')
    .join();
}

function setupCfgLines(text: string, scope: Scope): string[] {
  const lines: string[] = [];
  let section = '';
  for (const entry of text.split(INI_ENTRY_START)) {
    section = INI_SECTION.exec(entry)?.[1]?.trim() ?? section;
    const [key = '', ...value] = entry.split('=');
    const isWanted = SETUP_CFG_KEYS[scope].test(`${section}.${key.trim()}`);
    if (isWanted) lines.push(...value.join('=').split('\n'));
  }
  return lines;
}
