// Which changes of a file are about dependencies alone.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../../util/json';
import { parseToml } from '../toml';
import { parseYaml } from '../yaml';
import { isLockfile } from './lockfiles';

interface ManifestFormat {
  /** `undefined` for a text that is not in the format. */
  parse: (text: string) => unknown;
  /** Dotted paths, in which `*` stands for any key. */
  fields: string[];
  /** More such fields, whose effect on what is installed only a lockfile shows. */
  overrides?: string[];
}

const CARGO_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies'];
const FORMATS: Record<string, ManifestFormat> = {
  'package.json': {
    parse: parseJson,
    fields: [
      'dependencies',
      'devDependencies',
      'optionalDependencies',
      'peerDependencies',
      'peerDependenciesMeta',
      'packageManager',
    ],
    overrides: ['overrides', 'resolutions', 'pnpm.overrides'],
  },
  'pnpm-workspace.yaml': {
    parse: parseYaml,
    fields: [],
    overrides: ['catalog', 'catalogs', 'overrides'],
  },
  'Cargo.toml': {
    parse: parseToml,
    fields: [
      ...CARGO_TABLES,
      ...CARGO_TABLES.map((table) => `target.*.${table}`),
      'workspace.dependencies',
      'patch',
    ],
  },
  'pyproject.toml': {
    parse: parseToml,
    fields: [
      'project.dependencies',
      'project.optional-dependencies',
      'dependency-groups',
      'build-system.requires',
      'tool.poetry.dependencies',
      'tool.poetry.group.*.dependencies',
      'tool.*.dev-dependencies',
    ],
    overrides: [
      'tool.uv.sources',
      'tool.uv.constraint-dependencies',
      'tool.uv.override-dependencies',
    ],
  },
  Pipfile: { parse: parseToml, fields: ['packages', 'dev-packages'] },
  'go.mod': { parse: goDirectives, fields: ['require', 'replace', 'exclude', 'toolchain'] },
  'pom.xml': {
    parse: parseXml,
    fields: ['project.dependencies', 'project.dependencyManagement'],
  },
};
const REQUIREMENTS_FILE = /(requirements|constraints)[^/]*(\/[^/]+)?\.(txt|in)$/;

interface Versions {
  before: string | null;
  after: string | null;
}

export function listsDependencies(path: string): boolean {
  return holdsNothingElse(path) || Object.hasOwn(FORMATS, posix.basename(path));
}

/** Whether all else in the file means what it did. `null` stands for no file. */
export async function changesOnlyDependencies(path: string, texts: Versions): Promise<boolean> {
  if (holdsNothingElse(path)) return true;
  const format = FORMATS[posix.basename(path)];
  if (!format || texts.before === null || texts.after === null) return false;
  const { fields, overrides = [] } = format;
  return differOnlyIn([...fields, ...overrides], format, texts.before, texts.after);
}

/** For a change of dependencies alone. */
export async function changesOverrides(
  path: string,
  before: string,
  after: string,
): Promise<boolean> {
  const format = FORMATS[posix.basename(path)];
  if (!format?.overrides) return false;
  return !(await differOnlyIn(format.fields, format, before, after));
}

function holdsNothingElse(path: string): boolean {
  return isLockfile(path) || REQUIREMENTS_FILE.test(path);
}

async function differOnlyIn(
  fields: string[],
  { parse }: ManifestFormat,
  one: string,
  other: string,
): Promise<boolean> {
  const paths = fields.map((field) => field.split('.'));
  const rest = without(await parse(one), paths);
  return rest !== undefined && isDeepStrictEqual(rest, without(await parse(other), paths));
}

/** A table that held nothing else goes too. */
function without(value: unknown, paths: string[][]): unknown {
  if (!isTable(value) || paths.length === 0) return value;
  const kept = Object.entries(value).flatMap(([key, inner]): [string, unknown][] => {
    const below = paths
      .filter(([head]) => head === key || head === '*')
      .map((path) => path.slice(1));
    if (below.some((path) => path.length === 0)) return [];
    const rest = without(inner, below);
    const isEmptied = below.length > 0 && isTable(rest) && Object.keys(rest).length === 0;
    return isEmptied ? [] : [[key, rest]];
  });
  return Object.fromEntries(kept);
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The lines of a go.mod by their directive. */
function goDirectives(text: string): Record<string, string[]> {
  const lines = new Map<string, string[]>();
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const code = line.replace(/\/\/.*/, '').trim();
    const directive = block ?? /^\w+/.exec(code)?.[0];
    if (directive === undefined || code === '') continue;
    lines.set(directive, [...(lines.get(directive) ?? []), code]);
    if (code.endsWith('(')) block = directive;
    else if (code === ')') block = undefined;
  }
  return Object.fromEntries(lines);
}

async function parseXml(text: string): Promise<unknown> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  if (XMLValidator.validate(text) !== true) return undefined;
  const options = { ignoreAttributes: false, parseTagValue: false, processEntities: false };
  return new XMLParser(options).parse(text);
}
