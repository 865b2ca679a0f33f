// The folders that a project depends on by their path.
import { stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { descend } from '../../util/concurrency';
import { pathWithin } from '../../util/paths';
import { readText } from '../project-files';
import { parseToml } from '../toml';

export interface ManifestText {
  /** An absolute path. */
  file: string;
  text: string;
}

const NODE_PATH = /"(?:file|link|portal):([^"]+)"/g;
const GO_PATH = /(?:=>|^\s*use|^)\s*"?(\.\.?\/[^\s")]*)/gm;
const PIP_PATH = /^(?:-e\s+|--editable[\s=]+)?(\.\.\/[^\s[#]*)/gm;
const IMPORT_PATH_SETTING = /^pythonpath\s*=.*(\r?\n[ \t]+.*)*/m;
const PATH_UPWARDS = /(?<![\w./])\.\.\/[^\s"',\]]*/g;
const REQUIREMENTS = /^(.*[-_])?requirements([-_].*)?\.txt$/;

const matchesOf =
  (pattern: RegExp) =>
  (text: string): string[] =>
    [...text.matchAll(pattern)].map(([, path = '']) => path);
const tomlPaths = (text: string): string[] => (text.includes('..') ? pathsIn(parseToml(text)) : []);

/** pytest's setting, in TOML or INI. */
const importPaths = (text: string): string[] =>
  IMPORT_PATH_SETTING.exec(text)?.[0].match(PATH_UPWARDS) ?? [];

const READERS = new Map([
  ['package.json', matchesOf(NODE_PATH)],
  ['go.mod', matchesOf(GO_PATH)],
  ['go.work', matchesOf(GO_PATH)],
  ['requirements.txt', matchesOf(PIP_PATH)],
  ['Cargo.toml', tomlPaths],
  ['pyproject.toml', (text: string): string[] => [...tomlPaths(text), ...importPaths(text)]],
  ['pytest.ini', importPaths],
  ['setup.cfg', importPaths],
  ['tox.ini', importPaths],
]);

export function namesLocalDependencies(path: string): boolean {
  return readerOf(path) !== undefined;
}

function readerOf(path: string): ((text: string) => string[]) | undefined {
  const name = basename(path);
  return READERS.get(REQUIREMENTS.test(name) ? 'requirements.txt' : name);
}

/** The relative paths that a manifest depends on. */
export function localPathsIn({ file, text }: ManifestText): string[] {
  const paths = readerOf(file)?.(text) ?? [];
  return paths.filter((path) => !isAbsolute(path));
}

/**
 * The folders outside the root that these manifests lead to, also by way of others, sorted. The
 * manifests in `alsoFrom` are read from disk.
 */
export async function localDependencies(
  root: string,
  manifests: ManifestText[],
  alsoFrom: string[] = [],
): Promise<string[]> {
  const seen = new Set<string>();
  const found: string[] = [];
  const further = await Promise.all(alsoFrom.map(manifestsIn));
  await descend([...manifests, ...further.flat()], async (manifest) => {
    const next: ManifestText[] = [];
    for (const path of localPathsIn(manifest)) {
      const folder = resolve(dirname(manifest.file), path);
      if (seen.has(folder) || pathWithin(root, folder) !== undefined) continue;
      seen.add(folder);
      if (!(await stat(folder).catch(() => undefined))?.isDirectory()) continue;
      found.push(folder);
      next.push(...(await manifestsIn(folder)));
    }
    return next;
  });
  return found.sort();
}

async function manifestsIn(folder: string): Promise<ManifestText[]> {
  const manifests = [...READERS.keys()].map(async (name) => {
    const text = await readText(folder, name);
    return text === undefined ? [] : [{ file: join(folder, name), text }];
  });
  return (await Promise.all(manifests)).flat();
}

/** Cargo, uv and Poetry all write `name = { path = "../name" }`, in one table or another. */
function pathsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === 'path' && typeof inner === 'string' ? [inner] : pathsIn(inner),
  );
}
