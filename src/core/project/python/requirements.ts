import { posix } from 'node:path';
import * as z from 'zod';
import { pythonListsNamed } from '../../syntax/python-declarations';
import type { Requirement } from '../installs/installs';
import { parseToml, textsIn } from '../toml';

/** `all` adds what only tests and tools need. Optional extras are in neither. */
type Scope = 'runtime' | 'all';

/** `name[extras] specifier ; marker` */
const REQUIREMENT = /^\s*([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;#\\]*)/i;
/** `-e git+https://host/owner/repository.git@tag#egg=name` */
const BARE_ADDRESS = /^\s*(?:-e\s+|--editable[\s=]+)?([a-z+]+:\/\/\S+)/;
const NAME_IN_FRAGMENT = /[#&]egg=([\w.-]+)/;
const NAME_OF_REPOSITORY = /^\w+\+\w+:\/\/.*?\/([\w.-]+?)(?:\.git)?(?:[@#]|$)/;
/** A comment, or an option such as `--hash`. */
const AFTER_REQUIREMENT = /\s(#|--\w).*/;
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
const constraintSchema = z.looseObject({ version: z.string().optional() }).catch({});
/** Poetry's and Pipenv's ways to write a marker. */
const CONDITION_KEY = /^(python|markers|(sys_)?platform|os_name)/;
/** Requirements by name, as Poetry and Pipenv write them. */
const byName = tableOf(z.unknown()).transform((table) =>
  Object.entries(table).flatMap(([name, value]) => [value].flat().map((one) => lineOf(name, one))),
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

/** With those of every extra, and of a file of constraints. */
export async function everyRequirementIn(
  path: string,
  text: string,
): Promise<Map<string, Requirement>> {
  const written = /\.(txt|in)$/.test(path)
    ? text.split('\n')
    : [...(await requirementLines(path, text, 'all')), ...extrasOf(text)];
  const lines = [...new Set(written)];
  const hasMarker = (line: string): boolean => plainLine(line).includes(';');
  const requirements = new Map<string, Requirement>();
  // Markers are not worked out, so any one of a package's lines may be the one that holds here.
  for (const [name, range] of specifiersOf(lines.filter(hasMarker), '||')) {
    requirements.set(name, { range, mayBeAbsent: true });
  }
  for (const [name, range] of specifiersOf(lines.filter((line) => !hasMarker(line)))) {
    requirements.set(name, { range, mayBeAbsent: false });
  }
  requirements.delete('python');
  return requirements;
}

function extrasOf(pyproject: string): string[] {
  const { project } = pyprojectSchema.parse(parseToml(pyproject) ?? {});
  return Object.values(project['optional-dependencies']).flat();
}

/** A package may be listed more than once, and `separator` joins its specifiers. */
function specifiersOf(lines: string[], separator = ','): Map<string, string> {
  const requirements = new Map<string, string>();
  for (const line of lines) {
    const [, written, specifier = ''] = REQUIREMENT.exec(plainLine(line)) ?? [];
    if (!written) continue;
    const name = canonicalName(written);
    const earlier = requirements.get(name);
    const own = specifier.replace(/\s/g, '');
    requirements.set(name, earlier === undefined ? own : earlier + separator + own);
  }
  return requirements;
}

/** Without what only pip reads. An address gets the name that it implies, or else stays as it is. */
function plainLine(line: string): string {
  const address = BARE_ADDRESS.exec(line)?.[1];
  if (address === undefined) return line.replace(AFTER_REQUIREMENT, '');
  const name = NAME_IN_FRAGMENT.exec(address)?.[1] ?? NAME_OF_REPOSITORY.exec(address)?.[1];
  return name === undefined ? line : `${name} @ ${address}`;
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

/** One of Poetry's or Pipenv's constraints, as a line of a requirements file. */
function lineOf(name: string, value: unknown): string {
  if (typeof value === 'string') return `${name} =${value}`;
  const { version, ...others } = constraintSchema.parse(value);
  // With no version, the other keys say where it comes from.
  const specifier = version === undefined ? `@ ${textsIn(others).join()}` : `=${version}`;
  const hasMarker = Object.keys(others).some((key) => CONDITION_KEY.test(key));
  return `${name} ${specifier}${hasMarker ? ' ; marker' : ''}`;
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
