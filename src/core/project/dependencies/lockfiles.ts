import { posix } from 'node:path';
import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { canonicalName } from '../python/requirements';
import { parseToml } from '../toml';
import { parseYaml } from '../yaml';

/** The versions of each package, by its name. */
export type Locked = Map<string, Set<string>>;

type Entry = [name: string, version: string];

interface LockFormat {
  /** `fetched`: the tool that runs the tests fetches what the file names, or refuses to run. */
  ecosystem: 'node' | 'python' | 'fetched' | 'other';
  /** `undefined` for a text that is not in the format. */
  entries?: (text: string) => Entry[] | undefined | Promise<Entry[] | undefined>;
}

const FORMATS: Record<string, LockFormat> = {
  'package-lock.json': { ecosystem: 'node', entries: npmEntries },
  'npm-shrinkwrap.json': { ecosystem: 'node', entries: npmEntries },
  'pnpm-lock.yaml': { ecosystem: 'node', entries: pnpmEntries },
  'yarn.lock': { ecosystem: 'node', entries: yarnEntries },
  'poetry.lock': { ecosystem: 'python', entries: pythonEntries },
  'uv.lock': { ecosystem: 'python', entries: pythonEntries },
  'pdm.lock': { ecosystem: 'python', entries: pythonEntries },
  'Pipfile.lock': { ecosystem: 'python', entries: pipenvEntries },
  'Cargo.lock': { ecosystem: 'fetched' },
  'go.sum': { ecosystem: 'fetched' },
  'go.work.sum': { ecosystem: 'fetched' },
  'gradle.lockfile': { ecosystem: 'fetched' },
  'bun.lock': { ecosystem: 'other' },
  'bun.lockb': { ecosystem: 'other' },
  'deno.lock': { ecosystem: 'other' },
  'Gemfile.lock': { ecosystem: 'other' },
  'composer.lock': { ecosystem: 'other' },
};

const versioned = z.record(z.string(), z.object({ version: z.string().optional() }));
const npmSchema = z.object({ packages: versioned.optional(), dependencies: versioned.optional() });
const pnpmSchema = z.object({ packages: z.record(z.string(), z.unknown()).default({}) });
const pythonSchema = z.object({
  package: z.array(z.object({ name: z.string(), version: z.string().optional() })).default([]),
});
const pipenvSchema = z.object({ default: versioned.default({}), develop: versioned.default({}) });

/** `/name/1.0.0_peer`, `/name@1.0.0(peer)` and `name@1.0.0`, as the formats of pnpm have it. */
const PNPM_KEY = /^\/?((?:@[^/]+\/)?[^/@]+)[/@](\d[^(_]*)/;
/** A line `"name@range", …:` and the version below it. */
const YARN_ENTRY = /^"?(@?[^\s@"]+)@.*:\r?\n\s+version:? "?([^\s"]+)/gm;

export function isLockfile(path: string): boolean {
  return Object.hasOwn(FORMATS, posix.basename(path));
}

export function ecosystemOfLockfile(path: string): LockFormat['ecosystem'] | undefined {
  return FORMATS[posix.basename(path)]?.ecosystem;
}

export function lockfileNames(ecosystem: LockFormat['ecosystem']): string[] {
  return Object.keys(FORMATS).filter((name) => FORMATS[name]?.ecosystem === ecosystem);
}

/** `undefined` if the text cannot be read. */
export async function lockedIn(path: string, text: string): Promise<Locked | undefined> {
  const entries = await FORMATS[posix.basename(path)]?.entries?.(text);
  if (!entries) return undefined;
  const locked: Locked = new Map();
  for (const [name, version] of entries) {
    locked.set(name, (locked.get(name) ?? new Set<string>()).add(version));
  }
  return locked;
}

function entriesOf(table: z.infer<typeof versioned>): Entry[] {
  return Object.entries(table).flatMap(([key, { version }]): Entry[] =>
    version === undefined ? [] : [[key, version]],
  );
}

function npmEntries(text: string): Entry[] | undefined {
  const lock = parseJsonAs(npmSchema, text);
  if (!lock?.packages) return lock && entriesOf(lock.dependencies ?? {});
  return entriesOf(lock.packages)
    .filter(([folder]) => folder.includes('node_modules/'))
    .map(([folder, version]) => [folder.replace(/.*node_modules\//, ''), version]);
}

async function pnpmEntries(text: string): Promise<Entry[] | undefined> {
  const lock = pnpmSchema.safeParse(await parseYaml(text)).data;
  if (!lock) return undefined;
  return Object.keys(lock.packages).flatMap((key): Entry[] => {
    const [, name, version] = PNPM_KEY.exec(key) ?? [];
    return name && version ? [[name, version]] : [];
  });
}

function yarnEntries(text: string): Entry[] {
  return [...text.matchAll(YARN_ENTRY)].map(([, name = '', version = '']) => [name, version]);
}

function pythonEntries(text: string): Entry[] | undefined {
  const lock = pythonSchema.safeParse(parseToml(text)).data;
  return lock?.package.flatMap(({ name, version }): Entry[] =>
    version === undefined ? [] : [[canonicalName(name), version]],
  );
}

function pipenvEntries(text: string): Entry[] | undefined {
  const lock = parseJsonAs(pipenvSchema, text);
  if (!lock) return undefined;
  const entries = [...entriesOf(lock.default), ...entriesOf(lock.develop)];
  return entries.map(([name, pin]) => [canonicalName(name), pin.replace(/^=+/, '')]);
}
